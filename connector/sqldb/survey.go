package sqldb

import (
	"iter"

	"github.com/garner/garner/record"
)

// surveyKinds finds, from every value of a database's result, the columns that hold them all in another.
// Unless whole is set it looks only for their names.
func (in *Input) surveyKinds(batches iter.Seq2[*record.Batch, error], d *Dialect, whole bool) ([]Column, error) {
	var columns []Column
	var met []kinds
	for b, err := range batches {
		if err != nil {
			return nil, err
		}
		for _, f := range b.Schema.Fields[len(columns):] {
			columns, met = append(columns, Column{Name: f.Name}), append(met, kinds{flexible: in.db.Dialect().Flexible})
		}
		if !whole {
			break
		}
		for i, v := range b.Values {
			met[i%len(met)].add(v)
		}
	}
	for i := range columns {
		if in.columns != nil {
			columns[i] = in.columns[i]
		}
		key := columns[i].Key
		columns[i] = met[i].column(columns[i], d)
		columns[i].Key = key
	}
	return columns, nil
}

// kinds is what the values of a column have been.
type kinds struct {
	set uint16
	// words says that some text was no number, and large that some number is more than a float holds.
	words, large bool
	// flexible says that the source keeps text as text in any column.
	flexible bool
}

func (k *kinds) add(v record.Value) {
	if v.IsNull() {
		return
	}
	k.set |= 1 << v.Kind
	k.words = k.words || (v.Kind == record.Text && !plainNumber.Match(v.Data))
	k.large = k.large || (v.Kind == record.Int && !fitsFloat(v, 64))
}

func (k *kinds) column(source Column, d *Dialect) Column {
	const numbers = 1<<record.Int | 1<<record.Decimal | 1<<record.Float
	// Text in a column of exact numbers is one with more digits than a Decimal has.
	exact := source.Kind == record.Decimal || source.Kind == record.Int || (source.Declared == "" && k.set&numbers != 0 && k.set&(1<<record.Float) == 0)
	long := k.set&(1<<record.Text) != 0 && !k.words && exact && !k.flexible
	for kind := record.Bool; kind <= record.Bytes && !long; kind++ {
		if k.set == 1<<kind {
			return d.column(source.Name, kind)
		}
	}
	switch {
	case k.set == 0:
		return d.column(source.Name, source.Kind)
	case long && d.Flexible:
		return d.column(source.Name, record.Text)
	case d.Flexible:
		return Column{Name: source.Name, Scale: -1}
	case k.set&^numbers == 0 && !k.large:
		return d.column(source.Name, record.Float)
	case k.set&^numbers == 0 || long:
		return d.column(source.Name, record.Decimal)
	}
	return d.column(source.Name, record.Text)
}
