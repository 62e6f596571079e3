package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-shelf/internal/api"
)

type bookcaseDataSource struct {
	client *api.Client
}

var _ datasource.DataSourceWithConfigure = (*bookcaseDataSource)(nil)

func (d *bookcaseDataSource) Metadata(_ context.Context, req datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_bookcase"
}

func (d *bookcaseDataSource) Configure(_ context.Context, req datasource.ConfigureRequest, _ *datasource.ConfigureResponse) {
	d.client, _ = req.ProviderData.(*api.Client)
}

func (d *bookcaseDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = schema.Schema{
		Description: "Looks up a bookcase by id.",
		Attributes: map[string]schema.Attribute{
			"id":          schema.StringAttribute{Required: true},
			"revision":    schema.Int64Attribute{Computed: true},
			"name":        schema.StringAttribute{Computed: true},
			"material":    schema.StringAttribute{Computed: true},
			"capacity":    schema.Int64Attribute{Computed: true},
			"description": schema.StringAttribute{Computed: true},
			"room":        schema.StringAttribute{Computed: true},
			"warehouse":   schema.StringAttribute{Computed: true},
			"locked":      schema.BoolAttribute{Computed: true},
			"tags":        schema.MapAttribute{Computed: true, ElementType: types.StringType},
			"genres":      schema.SetAttribute{Computed: true, ElementType: types.StringType},
			"sections":    schema.ListAttribute{Computed: true, ElementType: types.StringType},
			"shelf": schema.ListNestedAttribute{
				Computed: true,
				NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
					"height_cm": schema.Int64Attribute{Computed: true},
					"caption":   schema.StringAttribute{Computed: true},
				}},
			},
			"lighting": schema.SingleNestedAttribute{
				Computed: true,
				Attributes: map[string]schema.Attribute{
					"tone":  schema.StringAttribute{Computed: true},
					"watts": schema.Int64Attribute{Computed: true},
				},
			},
		},
	}
}

func (d *bookcaseDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	var id string
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("id"), &id)...)
	if resp.Diagnostics.HasError() {
		return
	}
	bookcase, err := d.client.GetBookcase(id)
	if err != nil {
		resp.Diagnostics.AddError("Cannot read bookcase", err.Error())
		return
	}
	state := flattenBookcase(bookcase)
	if dataSourceDisagrees.on() {
		state.Description = nil
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, state)...)
}
