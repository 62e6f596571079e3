// Package provider serves Plugin Framework and SDKv2 resources as one provider.
package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-mux/tf5to6server"
	"github.com/hashicorp/terraform-plugin-mux/tf6muxserver"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	sdk "github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-shelf/internal/api"
)

// The mux requires both halves to declare the same provider schema, descriptions included.
const directoryDescription = "Folder that holds the objects. Defaults to .shelf in the working directory."

// NewServer returns the whole provider, speaking protocol 6.
func NewServer() (tfprotov6.ProviderServer, error) {
	if err := checkSwitches(); err != nil {
		return nil, err
	}
	ctx := context.Background()
	upgraded, err := tf5to6server.UpgradeServer(ctx, sdkProvider().GRPCProvider)
	if err != nil {
		return nil, err
	}
	mux, err := tf6muxserver.NewMuxServer(ctx,
		providerserver.NewProtocol6(frameworkProvider{}),
		func() tfprotov6.ProviderServer { return upgraded },
	)
	if err != nil {
		return nil, err
	}
	return mux.ProviderServer(), nil
}

func sdkProvider() *sdk.Provider {
	return &sdk.Provider{
		Schema: map[string]*sdk.Schema{
			"directory": {Type: sdk.TypeString, Optional: true, Description: directoryDescription},
		},
		ResourcesMap: map[string]*sdk.Resource{"shelf_book": bookResource()},
		ConfigureContextFunc: func(_ context.Context, d *sdk.ResourceData) (any, diag.Diagnostics) {
			return api.New(d.Get("directory").(string)), nil
		},
	}
}

type frameworkProvider struct{}

func (frameworkProvider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "shelf"
}

func (frameworkProvider) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema = schema.Schema{Attributes: map[string]schema.Attribute{
		"directory": schema.StringAttribute{Optional: true, Description: directoryDescription},
	}}
}

func (frameworkProvider) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	var directory types.String
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("directory"), &directory)...)
	if directory.IsUnknown() {
		resp.Diagnostics.AddAttributeError(path.Root("directory"), "Unknown directory", "The directory must be known when planning.")
		return
	}
	client := api.New(directory.ValueString())
	resp.ResourceData, resp.DataSourceData = client, client
}

func (frameworkProvider) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{
		func() resource.Resource { return &bookcaseResource{} },
		func() resource.Resource { return &labelResource{} },
	}
}

func (frameworkProvider) DataSources(context.Context) []func() datasource.DataSource {
	return []func() datasource.DataSource{
		func() datasource.DataSource { return &bookcaseDataSource{} },
	}
}
