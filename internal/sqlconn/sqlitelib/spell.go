package sqlitelib

import (
	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"

	"github.com/garner/garner/record"
)

// DefineSpellReal gives the connection the SQL function spell_real(number, kind), which spells a
// number canonically as a record.Decimal or record.Float. SQLite's own CAST may round.
func (c *Conn) DefineSpellReal() error {
	name := cString(c.tls, "spell_real")
	defer libc.Xfree(c.tls, name)
	return c.check(lib.Xsqlite3_create_function(c.tls, c.db, name, 2, lib.SQLITE_UTF8|lib.SQLITE_DIRECTONLY, 0, funcPointer(spellReal), 0, 0))
}

func spellReal(tls *libc.TLS, call uintptr, _ int32, arguments uintptr) {
	values := at[[2]uintptr](arguments)
	var room [400]byte // for any float64 in full
	number, text := lib.Xsqlite3_value_double(tls, values[0]), room[:0]
	if record.Kind(lib.Xsqlite3_value_int(tls, values[1])) == record.Decimal {
		text = record.AppendDecimal(text, number)
	} else {
		text = record.AppendFloat(text, number)
	}
	address := tls.Alloc(len(text))
	defer tls.Free(len(text))
	copy(bytesAt(address, len(text)), text)
	lib.Xsqlite3_result_text(tls, call, address, int32(len(text)), ^uintptr(0)) // SQLITE_TRANSIENT
}
