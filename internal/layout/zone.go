package layout

import (
	"fmt"
	"time"
	_ "time/tzdata" // a static binary may run where there are no zone files
)

// Zone finds a time zone by its name, or by a fixed offset such as +02:00.
func Zone(name string) (*time.Location, error) {
	if s := (scanner{rest: []byte(name)}); s.offset() && len(s.rest) == 0 {
		return time.FixedZone(name, s.parts[offset]*60), nil
	}
	// Local would make the result depend on the machine.
	zone, err := time.LoadLocation(name)
	if err != nil || name == "" || name == "Local" {
		return nil, fmt.Errorf("unknown time zone %q; use a name such as Europe/Berlin or UTC, or an offset such as +02:00", name)
	}
	return zone, nil
}

// InZone gives the instant at which a zone's clocks showed wall, which is given as if in UTC. Of a
// time that they showed twice it gives the first. It gives false for one that they skipped.
func InZone(wall time.Time, zone *time.Location) (time.Time, bool) {
	const day = 24 * time.Hour
	offsetAt := func(t time.Time) time.Duration {
		_, seconds := t.In(zone).Zone()
		return time.Duration(seconds) * time.Second
	}
	for _, near := range [...]time.Duration{-day, day} {
		offset := offsetAt(wall.Add(near))
		if instant := wall.Add(-offset); offsetAt(instant) == offset {
			return instant, true
		}
	}
	return time.Time{}, false
}
