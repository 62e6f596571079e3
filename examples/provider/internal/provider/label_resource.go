package provider

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-shelf/internal/api"
)

type labelResource struct {
	client *api.Client
}

var (
	_ resource.ResourceWithConfigure   = (*labelResource)(nil)
	_ resource.ResourceWithImportState = (*labelResource)(nil)
)

type labelModel struct {
	ID         types.String `tfsdk:"id"`
	BookcaseID types.String `tfsdk:"bookcase_id"`
	Text       types.String `tfsdk:"text"`
}

func expandLabel(m labelModel) api.Label {
	return api.Label{ID: m.ID.ValueString(), BookcaseID: m.BookcaseID.ValueString(), Text: m.Text.ValueString()}
}

func flattenLabel(l api.Label) labelModel {
	return labelModel{
		ID:         types.StringValue(l.ID),
		BookcaseID: types.StringValue(l.BookcaseID),
		Text:       types.StringValue(l.Text),
	}
}

func (r *labelResource) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_label"
}

func (r *labelResource) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	r.client, _ = req.ProviderData.(*api.Client)
}

func (r *labelResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		Description: "A label on a bookcase.",
		Attributes: map[string]schema.Attribute{
			"id": schema.StringAttribute{
				Computed:      true,
				PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown()},
			},
			"bookcase_id": schema.StringAttribute{
				Required:      true,
				PlanModifiers: []planmodifier.String{stringplanmodifier.RequiresReplace()},
			},
			"text": schema.StringAttribute{
				Required:   true,
				Validators: []validator.String{stringvalidator.UTF8LengthAtMost(80)},
			},
		},
	}
}

func (r *labelResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan labelModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	if resp.Diagnostics.HasError() {
		return
	}
	label, err := r.client.CreateLabel(expandLabel(plan))
	if err != nil {
		resp.Diagnostics.AddError("Cannot create label", err.Error())
		return
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, flattenLabel(label))...)
}

func (r *labelResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var prior labelModel
	resp.Diagnostics.Append(req.State.Get(ctx, &prior)...)
	if resp.Diagnostics.HasError() {
		return
	}
	label, err := r.client.GetLabel(prior.BookcaseID.ValueString(), prior.ID.ValueString())
	if errors.Is(err, api.ErrNotFound) {
		resp.State.RemoveResource(ctx)
		return
	}
	if err != nil {
		resp.Diagnostics.AddError("Cannot read label", err.Error())
		return
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, flattenLabel(label))...)
}

func (r *labelResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var plan labelModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	if resp.Diagnostics.HasError() {
		return
	}
	label, err := r.client.UpdateLabel(expandLabel(plan))
	if err != nil {
		resp.Diagnostics.AddError("Cannot update label", err.Error())
		return
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, flattenLabel(label))...)
}

func (r *labelResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var state labelModel
	resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
	if resp.Diagnostics.HasError() {
		return
	}
	err := r.client.DeleteLabel(state.BookcaseID.ValueString(), state.ID.ValueString())
	if err != nil && !errors.Is(err, api.ErrNotFound) {
		resp.Diagnostics.AddError("Cannot delete label", err.Error())
	}
}

func (r *labelResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	bookcaseID, id, _ := strings.Cut(req.ID, "/")
	if bookcaseID == "" || id == "" {
		resp.Diagnostics.AddError("Invalid import id", fmt.Sprintf("Expected bookcase_id/id, got %q.", req.ID))
		return
	}
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("bookcase_id"), bookcaseID)...)
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("id"), id)...)
}
