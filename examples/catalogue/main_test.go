package main

import "fmt"

func Example() {
	tables, err := load(nil)
	if err == nil {
		err = report(tables)
	}
	if err != nil {
		fmt.Println(err)
	}
	// Output:
	// Departure (Nachtzug)
	// Sleeper Car (Nachtzug)
	// Fold (Paper Boats)
	// together 9m19s
}
