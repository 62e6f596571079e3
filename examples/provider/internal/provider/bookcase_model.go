package provider

import (
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-shelf/internal/api"
)

// bookcaseModel serves the resource and the data source. Only computed attributes can be unknown
// during apply, so the optional ones are plain Go values in which nil stands for null.
type bookcaseModel struct {
	ID          types.String      `tfsdk:"id"`
	Revision    types.Int64       `tfsdk:"revision"`
	Name        types.String      `tfsdk:"name"`
	Material    types.String      `tfsdk:"material"`
	Capacity    types.Int64       `tfsdk:"capacity"`
	Description *string           `tfsdk:"description"`
	Room        *string           `tfsdk:"room"`
	Warehouse   *string           `tfsdk:"warehouse"`
	Locked      *bool             `tfsdk:"locked"`
	Tags        map[string]string `tfsdk:"tags"`
	Genres      []string          `tfsdk:"genres"`
	Sections    []string          `tfsdk:"sections"`
	Shelves     []shelfModel      `tfsdk:"shelf"`
	Lighting    *lightingModel    `tfsdk:"lighting"`
}

type shelfModel struct {
	HeightCM int64   `tfsdk:"height_cm"`
	Caption  *string `tfsdk:"caption"`
}

type lightingModel struct {
	Tone  *string `tfsdk:"tone"`
	Watts *int64  `tfsdk:"watts"`
}

func expandBookcase(m bookcaseModel) api.Bookcase {
	b := api.Bookcase{
		ID:          m.ID.ValueString(),
		Name:        m.Name.ValueString(),
		Material:    m.Material.ValueString(),
		Description: m.Description,
		Room:        m.Room,
		Warehouse:   m.Warehouse,
		Locked:      m.Locked,
		Tags:        m.Tags,
		Genres:      m.Genres,
		Sections:    m.Sections,
		Lighting:    (*api.Lighting)(m.Lighting),
	}
	if !m.Capacity.IsUnknown() {
		b.Capacity = m.Capacity.ValueInt64Pointer()
	}
	for _, shelf := range m.Shelves {
		b.Shelves = append(b.Shelves, api.Shelf(shelf))
	}
	return b
}

func flattenBookcase(b api.Bookcase) bookcaseModel {
	m := bookcaseModel{
		ID:          types.StringValue(b.ID),
		Revision:    types.Int64Value(b.Revision),
		Name:        types.StringValue(b.Name),
		Material:    types.StringValue(b.Material),
		Capacity:    types.Int64PointerValue(b.Capacity),
		Description: b.Description,
		Room:        b.Room,
		Warehouse:   b.Warehouse,
		Locked:      b.Locked,
		Tags:        b.Tags,
		Genres:      b.Genres,
		Sections:    b.Sections,
		Shelves:     []shelfModel{}, // A list of blocks is never null.
		Lighting:    (*lightingModel)(b.Lighting),
	}
	for _, shelf := range b.Shelves {
		m.Shelves = append(m.Shelves, shelfModel(shelf))
	}
	if emptyBecomesNull.on() && len(b.Tags) == 0 {
		m.Tags = nil
	}
	return m
}
