package main

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/garner/garner/pipeline/bus"
	"github.com/garner/garner/record"
)

// tradeSamples replaces each sample in a container, or in a rack's tubes, by its partner.
func tradeSamples(ctx context.Context, tx *bus.Tx) error {
	var command struct {
		Trades []struct {
			Container string            `json:"container_uuid"`
			Pairs     map[string]string `json:"pairs"`
		}
	}
	if err := json.Unmarshal(tx.Command, &command); err != nil {
		return err
	}
	for _, trade := range command.Trades {
		tubes, err := tx.Find(ctx, "tubes", bus.Row{"rack_uuid": record.TextValue(trade.Container)})
		if err != nil {
			return err
		}
		containers, traded := append(column(tubes, "uuid"), trade.Container), 0
		for _, container := range containers {
			count, err := tradeIn(ctx, tx, container, trade.Pairs)
			if traded += count; err != nil {
				return err
			}
		}
		if traded == 0 {
			return fmt.Errorf("%w for the samples of %s", bus.ErrRetry, trade.Container)
		}
	}
	return nil
}

func tradeIn(ctx context.Context, tx *bus.Tx, container string, pairs map[string]string) (traded int, err error) {
	links, err := tx.Find(ctx, "sample_containers", bus.Row{"container_uuid": record.TextValue(container)})
	links = slices.DeleteFunc(links, func(link bus.Row) bool { return pairs[link["sample_uuid"].String()] == "" })
	// All go before any comes, as two may trade places within one container.
	for i := 0; i < len(links) && err == nil; i++ {
		err = tx.Delete("sample_containers", links[i])
	}
	for i := 0; i < len(links) && err == nil; i++ {
		links[i]["sample_uuid"] = record.TextValue(pairs[links[i]["sample_uuid"].String()])
		err = tx.Put("sample_containers", links[i])
	}
	if err != nil || len(links) == 0 {
		return 0, err
	}
	return len(links), updateActivity(ctx, tx, container)
}

// sampleActivity keeps an open row for each item and each sample in the item's tube, whichever came last.
func sampleActivity(ctx context.Context, tx *bus.Tx) error {
	var tubes []string
	for _, found := range tx.Found {
		switch {
		case found.Type == "sample" && found.Parent >= 0:
			tubes = append(tubes, tx.Found[found.Parent].ID.String())
		case found.Type == "order":
			items, err := tx.Find(ctx, "items", bus.Row{"order_uuid": found.ID})
			if tubes = append(tubes, column(items, "uuid")...); err != nil {
				return err
			}
		}
	}
	slices.Sort(tubes)
	for _, tube := range slices.Compact(tubes) {
		if err := updateActivity(ctx, tx, tube); err != nil {
			return err
		}
	}
	return nil
}

func updateActivity(ctx context.Context, tx *bus.Tx, tube string) error {
	wanted, err := pairings(ctx, tx, record.TextValue(tube))
	if err != nil {
		return err
	}
	open, err := tx.Find(ctx, "sample_activity", bus.Row{"container_uuid": record.TextValue(tube), "current_to": {}})
	now := record.Value{Kind: record.Instant, Data: record.AppendTime(nil, record.Instant, tx.Time)}
	for i := 0; i < len(open) && err == nil; i++ {
		if id := identity(open[i]); wanted[id] != nil {
			delete(wanted, id)
		} else {
			open[i]["current_to"] = now
			err = tx.Put("sample_activity", open[i])
		}
	}
	for _, id := range slices.Sorted(maps.Keys(wanted)) {
		if row := wanted[id]; err == nil {
			row["current_from"], row["current_to"], row["user"] = now, record.Value{}, tx.Value("user")
			err = tx.Put("sample_activity", row)
		}
	}
	return err
}

// pairings gives the rows that should be open for a tube.
func pairings(ctx context.Context, tx *bus.Tx, tube record.Value) (map[string]bus.Row, error) {
	items, err := tx.Find(ctx, "items", bus.Row{"uuid": tube})
	if err != nil || len(items) == 0 {
		return nil, err
	}
	links, err := tx.Find(ctx, "sample_containers", bus.Row{"container_uuid": tube})
	if err != nil {
		return nil, err
	}
	wanted := map[string]bus.Row{}
	for _, item := range items {
		orders, err := tx.Find(ctx, "orders", bus.Row{"uuid": item["order_uuid"]})
		if err != nil {
			return nil, err
		}
		for _, order := range orders {
			for _, link := range links {
				row := bus.Row{
					"sample_uuid": link["sample_uuid"], "order_uuid": order["uuid"], "role": item["role"],
					"container_uuid": tube, "status": item["status"], "workflow": order["workflow"],
				}
				wanted[identity(row)] = row
			}
		}
	}
	return wanted, nil
}

func identity(row bus.Row) string {
	return fmt.Sprintf("%q %q %q %q", row["sample_uuid"], row["order_uuid"], row["role"], row["status"])
}

func column(rows []bus.Row, name string) (values []string) {
	for _, row := range rows {
		values = append(values, row[name].String())
	}
	return values
}
