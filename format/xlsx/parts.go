package xlsx

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/garner/garner/record"
)

// The parts that the writer puts around its one sheet.

const (
	declaration   = `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>` + "\n"
	schemas       = "http://schemas.openxmlformats.org/"
	mainNamespace = schemas + "spreadsheetml/2006/main"
	linkTypes     = schemas + "officeDocument/2006/relationships"
	linksStart    = `<Relationships xmlns="` + schemas + `package/2006/relationships">`
	mediaTypes    = "application/vnd.openxmlformats-officedocument.spreadsheetml."
	sheetPart     = "xl/worksheets/sheet1.xml"
)

// Each follows a cell's name, and refers to an entry of cellXfs in styles.
const (
	dateStyle    = `" s="1`
	secondsStyle = `" s="2`
	millisStyle  = `" s="3`
	headerStyle  = `" s="4`
)

const styles = `<styleSheet xmlns="` + mainNamespace + `"><numFmts count="3">` +
	`<numFmt numFmtId="164" formatCode="yyyy\-mm\-dd"/>` +
	`<numFmt numFmtId="165" formatCode="yyyy\-mm\-dd\ hh:mm:ss"/>` +
	`<numFmt numFmtId="166" formatCode="yyyy\-mm\-dd\ hh:mm:ss.000"/></numFmts>` +
	`<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>` +
	`<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>` +
	`<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>` +
	`<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs><cellXfs count="5">` +
	`<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>` +
	`<xf numFmtId="164" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>` +
	`<xf numFmtId="165" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>` +
	`<xf numFmtId="166" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>` +
	`<xf numFmtId="0" fontId="1" fillId="0" borderId="0" xfId="0" applyFont="1"/></cellXfs>` +
	`<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`

const contentTypes = `<Types xmlns="` + schemas + `package/2006/content-types">` +
	`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
	`<Default Extension="xml" ContentType="application/xml"/>` +
	`<Override PartName="/xl/workbook.xml" ContentType="` + mediaTypes + `sheet.main+xml"/>` +
	`<Override PartName="/xl/styles.xml" ContentType="` + mediaTypes + `styles+xml"/>` +
	`<Override PartName="/` + sheetPart + `" ContentType="` + mediaTypes + `worksheet+xml"/></Types>`

type part struct{ name, content string }

func fixedParts(name string) []part {
	return []part{
		{"[Content_Types].xml", contentTypes},
		{"_rels/.rels", linksStart +
			`<Relationship Id="rId1" Type="` + linkTypes + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`},
		{"xl/workbook.xml", `<workbook xmlns="` + mainNamespace + `" xmlns:r="` + linkTypes + `">` +
			`<bookViews><workbookView/></bookViews>` +
			`<sheets><sheet name="` + sheetName(name) + `" sheetId="1" r:id="rId1"/></sheets></workbook>`},
		{"xl/_rels/workbook.xml.rels", linksStart +
			`<Relationship Id="rId1" Type="` + linkTypes + `/worksheet" Target="worksheets/sheet1.xml"/>` +
			`<Relationship Id="rId2" Type="` + linkTypes + `/styles" Target="styles.xml"/></Relationships>`},
		{"xl/styles.xml", styles},
	}
}

// sheetName gives the nearest name that Excel allows, escaped for an attribute.
func sheetName(name string) string {
	var allowed []byte
	room := 31
	for _, r := range name {
		if room -= utf16.RuneLen(r); room < 0 {
			break
		}
		if r < ' ' || strings.ContainsRune(`\/?*[]:'"`, r) {
			r = '_'
		}
		allowed = utf8.AppendRune(allowed, r)
	}
	if strings.EqualFold(name, "history") { // reserved
		allowed = append(allowed, '_')
	}
	return cmp.Or(string(appendEscaped(nil, allowed)), "Sheet1")
}

// appendSheetStart keeps the header in view, and makes columns wide enough that dates do not show as ####.
func appendSheetStart(dst []byte, fields []record.Field) []byte {
	dst = append(dst, declaration+`<worksheet xmlns="`+mainNamespace+`"><sheetViews><sheetView workbookViewId="0">`+
		`<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>`...)
	if len(fields) > 0 {
		dst = append(dst, "<cols>"...)
		for i, field := range fields {
			width := 24
			switch field.Type {
			case record.Bool, record.Int, record.Decimal, record.Date:
				width = min(max(13, utf8.RuneCountInString(field.Name)+2), width)
			}
			dst = fmt.Appendf(dst, `<col min="%d" max="%[1]d" width="%d" customWidth="1"/>`, i+1, width)
		}
		dst = append(dst, "</cols>"...)
	}
	return append(dst, "<sheetData>"...)
}
