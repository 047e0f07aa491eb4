package record_test

import (
	"testing"

	"github.com/garner/garner/record"
)

func TestSnakeCase(t *testing.T) {
	for header, want := range map[string]string{
		"ID": "id", "Unit Price (EUR)": "unit_price_eur", "orderCount": "order_count", "Größe": "größe",
		"Gro\u0308ße": "größe", "名前": "名前", "HTTPStatus": "http_status", "userIDs": "user_ids", "E-Mail": "e_mail",
		"line2Total": "line2_total", "B2B": "b2b", " _id ": "id", "#": "", "m²": "m²",
	} {
		if got := record.SnakeCase(header); got != want {
			t.Errorf("SnakeCase(%q) = %q, want %q", header, got, want)
		}
	}
}
