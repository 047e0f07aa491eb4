package pipeline

import (
	"errors"
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

// ServeConfig is what garner serve shows, and lets people write.
type ServeConfig struct {
	// Listen is the address to listen on. The flag --listen overrides it. The default is 127.0.0.1:8080.
	Listen string `yaml:"listen"`
	// Title is the name of the site. The default is garner.
	Title string `yaml:"title"`
	// Proxies lists the addresses or networks of reverse proxies, whose X-Forwarded headers are believed.
	Proxies []Network `yaml:"proxies"`
	// Tiles is where the map's background comes from. Without it the map shows outlines of countries.
	Tiles *Tiles `yaml:"tiles"`
	// Tables holds settings by table. A table that is not named is served too, read-only.
	Tables []ServedTable `yaml:"tables"`
}

// Network is an IP address, or a range of them such as 10.0.0.0/8.
type Network struct{ prefix netip.Prefix }

// UnmarshalText reads either form.
func (n *Network) UnmarshalText(text []byte) error {
	if address, err := netip.ParseAddr(string(text)); err == nil {
		n.prefix = netip.PrefixFrom(address, address.BitLen())
	} else if n.prefix, err = netip.ParsePrefix(string(text)); err != nil {
		return fmt.Errorf("%q is neither an IP address nor a network such as 10.0.0.0/8", text)
	}
	return nil
}

// Contains reports whether an address is in the network.
func (n Network) Contains(address netip.Addr) bool { return n.prefix.Contains(address) }

// Tiles is a server of map tiles, which the visitor's browser calls.
type Tiles struct {
	// URL is a template such as https://tiles.example/{z}/{x}/{y}.png.
	URL string `yaml:"url" garner:"short,required"`
	// Attribution is the credit that the map shows.
	Attribution string `yaml:"attribution"`
}

var tileOrigin = regexp.MustCompile(`^(https?://(?:\{s\}\.)?[A-Za-z0-9.-]+(?::[0-9]+)?)/`)

// Origin gives the URL's scheme and host as a content security policy names them, or "" if it has none.
func (t Tiles) Origin() string {
	if match := tileOrigin.FindStringSubmatch(t.URL); match != nil {
		return strings.Replace(match[1], "{s}", "*", 1)
	}
	return ""
}

// Validate checks the URL.
func (t Tiles) Validate() error {
	if t.Origin() == "" || !strings.Contains(t.URL, "{z}") {
		return errors.New("the url of tiles is a template such as https://tiles.example/{z}/{x}/{y}.png, with no password")
	}
	return nil
}

// ServedTable is how one table is served.
type ServedTable struct {
	Name string `garner:"name"`
	// Public lets anyone read the table's current rows without a login, but not its staff columns, history or runs.
	Public bool `yaml:"public"`
	// Hidden leaves the table out, for everyone.
	Hidden bool `yaml:"hidden"`
	// Owner names the column that holds a row's organisation. A user then sees only the rows of their own.
	Owner string `yaml:"owner"`
	// Latitude and Longitude name the columns of a row's place. The default is columns with such names, or lat and lon or lng.
	Latitude  string `yaml:"latitude"`
	Longitude string `yaml:"longitude"`
	// Links lead from this table's rows to those of others.
	Links []warehouse.Link `yaml:"links"`
	// Staff holds, by name, the types of columns that editors fill in on the site. Loads leave them alone.
	Staff []StaffColumn `yaml:"staff"`
	// Form lets people add records.
	Form *Form `yaml:"form"`
	// Groups holds, by heading, the columns that the site shows under it.
	Groups []ColumnGroup `yaml:"groups"`
}

// ColumnGroup is a heading over some columns.
type ColumnGroup struct {
	Name string `garner:"name"`
	// Columns names loaded or staff columns. They keep their order in the table.
	Columns []string `yaml:"columns" garner:"short,required"`
}

// StaffColumn is a column that is edited on the site.
type StaffColumn struct {
	Name string `garner:"name"`
	// Type is the column's type, such as text, bool or date.
	Type record.Kind `yaml:"type" garner:"short,required"`
}

// Form adds records to a table, from the site and by GraphQL.
type Form struct {
	// Pipeline names the pipeline whose steps a submitted record goes through. The default is the one that loads the table, if any does.
	Pipeline string `yaml:"pipeline" garner:"short"`
	// Public lets anyone submit without a login. They can neither read nor overwrite a record.
	Public bool `yaml:"public"`
	// Title stands above the form.
	Title string `yaml:"title"`
	// Fields lists the fields to ask for, in order. The default is all that the pipeline reads, or else the table's columns.
	Fields []string `yaml:"fields"`
	// Owner is the organisation that gets the records of people who have none.
	Owner string `yaml:"owner"`
}

// Validate finds settings that contradict each other.
func (t ServedTable) Validate() error {
	var faults []error
	if t.Public && t.Owner != "" {
		faults = append(faults, At(errors.New("a table with an owner cannot be public, as everyone would see every organisation's rows"), "public"))
	}
	if t.Hidden && (t.Public || t.Form != nil || len(t.Staff) > 0) {
		faults = append(faults, At(errors.New("a hidden table cannot be public, or have a form or staff columns"), "hidden"))
	}
	if (t.Latitude == "") != (t.Longitude == "") {
		faults = append(faults, errors.New("latitude and longitude go together"))
	}
	if len(t.Staff) > 0 {
		faults = append(faults, At(warehouse.CheckStaffTable(t.Name), "staff"))
	}
	for _, column := range t.Staff {
		faults = append(faults, At(warehouse.CheckStaffColumn(column.Name, column.Type), "staff", column.Name))
	}
	return errors.Join(faults...)
}

// serving is the name under which the mistakes of serve count. No pipeline can have it.
const serving = "\x00serve"

func (p *Project) decodeServe(n *yaml.Node, d *reader) {
	d.Decode("serve", n, &p.serve)
	for _, table := range p.serve.Tables {
		if table.Form != nil {
			d.Report("form", d.Find(n, "tables", table.Name, "form"), p.settleForm(table.Name, table.Form))
		}
	}
	p.collect(d, serving)
}

// settleForm finds a form's pipeline.
func (p *Project) settleForm(table string, form *Form) error {
	var loaders []string
	for _, pipeline := range p.pipelines {
		if options, ok := pipeline.Table(); ok && strings.EqualFold(options.Table, table) {
			loaders = append(loaders, pipeline.Name)
		}
	}
	switch {
	case form.Pipeline == "" && len(loaders) > 1:
		return fmt.Errorf("several pipelines load %s; name the form's, as in form: {pipeline: %s}", table, loaders[0])
	case form.Pipeline == "" && len(loaders) == 1:
		form.Pipeline = loaders[0]
	case form.Pipeline == "":
		return nil
	case p.find(form.Pipeline) == nil:
		return p.unknown(form.Pipeline)
	case !slices.Contains(loaders, form.Pipeline):
		return fmt.Errorf("the pipeline %s does not load %s", form.Pipeline, table)
	}
	opaque := func(s Step) bool { return s.Apply != nil && s.Recipe == nil }
	if pipeline := p.find(form.Pipeline); slices.ContainsFunc(pipeline.Steps, opaque) || pipeline.From.Gives != Records {
		return fmt.Errorf("the pipeline %s cannot take one record at a time, as a form gives them", form.Pipeline)
	}
	return nil
}

// Serving gives the settings of garner serve, and by name the pipelines of its forms. Its error is as that of [Project.Choose].
func (p *Project) Serving() (ServeConfig, map[string]*Pipeline, error) {
	counted, forms := map[string]bool{"": true, serving: true}, map[string]*Pipeline{}
	for _, table := range p.serve.Tables {
		if table.Form != nil && table.Form.Pipeline != "" {
			counted[table.Form.Pipeline], forms[table.Form.Pipeline] = true, p.find(table.Form.Pipeline)
		}
	}
	return p.serve, forms, p.mistakesIn(counted)
}
