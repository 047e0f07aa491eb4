// Package linked holds a catalogue of tables whose rows link to each other, as GRUD (tableaux)
// serves them, and reshapes it for export.
//
// [Tables] come from the grud connector or from [Parse]. [Tables.Filter] and [Tables.Exclude] give
// fewer rows and columns, [Tables.Languages] a copy for each language, and [Tables.Reference] a graph
// in which links are pointers. Each result can be written as JSON.
//
// Cells stay the JSON that the server sent, so no digit or unknown key is lost. A step copies no cell:
// its result shares the rows of its input, and works out a changed cell when it is asked for. Nothing
// here is changed once it is made, so all of it is safe for concurrent use.
package linked
