package provider

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// Version 0 of shelf_book held its revision inside a string, the etag.
const etagFormat = "rev-%d"

func bookSchemaV0() map[string]*schema.Schema {
	s := bookSchema()
	delete(s, "revision")
	s["etag"] = &schema.Schema{Type: schema.TypeString, Computed: true}
	return s
}

func setBookRevision(d *schema.ResourceData, revision int) error {
	if oldRelease() {
		return d.Set("etag", fmt.Sprintf(etagFormat, revision))
	}
	return d.Set("revision", revision)
}

func upgradeBookV0(_ context.Context, old map[string]any, _ any) (map[string]any, error) {
	state := map[string]any{}
	for name := range bookSchema() {
		state[name] = old[name]
	}
	// The id is implicit in SDKv2, so the loop above misses it.
	if !upgraderLosesID.on() {
		state["id"] = old["id"]
	}
	if etag, ok := old["etag"].(string); ok {
		var revision int
		if _, err := fmt.Sscanf(etag, etagFormat, &revision); err != nil {
			return nil, fmt.Errorf("parsing etag %q: %w", etag, err)
		}
		state["revision"] = revision
	}
	return state, nil
}
