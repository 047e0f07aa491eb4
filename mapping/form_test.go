package mapping_test

import (
	"context"
	"fmt"

	"github.com/garner/garner/mapping"
	"github.com/garner/garner/record"
)

func ExampleForm() {
	form, err := mapping.NewForm(mapping.Recipe{Steps: []mapping.Step{
		mapping.Map{
			{As: "email", From: "E-Mail"},
			{As: "since", From: "Frei ab", Layout: []string{"DD.MM.YYYY"}},
			{As: "beds", From: "Betten", Type: record.Int},
		},
		mapping.Check{Rule: "email != nil", Message: "we need an address"},
		mapping.Check{Rule: "beds <= 20", Message: "too many beds"},
	}}, nil, "")
	if err != nil {
		panic(err)
	}
	for _, in := range form.Inputs {
		fmt.Println(in.Header, in.Copies, in.Type, in.Required)
	}
	cells := []record.Value{{}, {Kind: record.Date, Data: []byte("2024-03-01")}, record.IntValue(21)}
	_, faults, err := form.Fill(context.Background(), mapping.Env{}, cells, record.Value{})
	if err != nil {
		panic(err)
	}
	for _, fault := range faults {
		fmt.Println(fault.Inputs[0].Header+":", fault.Reason)
	}
	// Output:
	// E-Mail [email] text true
	// Frei ab [since] date false
	// Betten [beds] int false
	// E-Mail: we need an address
	// Betten: too many beds
}
