package provider

import (
	"context"
	"errors"
	"regexp"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/mapvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int64planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-shelf/internal/api"
)

type bookcaseResource struct {
	client *api.Client
}

var (
	_ resource.ResourceWithConfigure   = (*bookcaseResource)(nil)
	_ resource.ResourceWithImportState = (*bookcaseResource)(nil)
)

func (r *bookcaseResource) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_bookcase"
}

func (r *bookcaseResource) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	r.client, _ = req.ProviderData.(*api.Client)
}

func (r *bookcaseResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	materialModifiers := []planmodifier.String{stringplanmodifier.UseStateForUnknown()}
	if !missingRequiresReplace.on() {
		materialModifiers = append(materialModifiers, stringplanmodifier.RequiresReplace())
	}
	var revisionModifiers []planmodifier.Int64
	if staleComputedValue.on() {
		revisionModifiers = append(revisionModifiers, int64planmodifier.UseStateForUnknown())
	}

	resp.Schema = schema.Schema{
		Description: "A bookcase.",
		Attributes: map[string]schema.Attribute{
			"id": schema.StringAttribute{
				Computed:      true,
				PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown()},
			},
			"revision": schema.Int64Attribute{Computed: true, PlanModifiers: revisionModifiers},
			"name": schema.StringAttribute{
				Required:   true,
				Validators: []validator.String{stringvalidator.UTF8LengthBetween(1, 64)},
			},
			"material": schema.StringAttribute{
				Optional:      true,
				Computed:      true,
				Validators:    []validator.String{stringvalidator.OneOf("pine", "oak", "steel")},
				PlanModifiers: materialModifiers,
			},
			"capacity": schema.Int64Attribute{
				Optional:      true,
				Computed:      true,
				Validators:    []validator.Int64{int64validator.Between(0, 1_000_000_000_000)},
				PlanModifiers: []planmodifier.Int64{int64planmodifier.UseStateForUnknown()},
			},
			"description": schema.StringAttribute{Optional: true},
			"room": schema.StringAttribute{
				Optional:   true,
				Validators: []validator.String{stringvalidator.ConflictsWith(path.MatchRoot("warehouse"))},
			},
			"warehouse": schema.StringAttribute{
				Optional:   true,
				Validators: []validator.String{stringvalidator.RegexMatches(regexp.MustCompile(`^wh-[0-9]{2,4}$`), "")},
			},
			"locked": schema.BoolAttribute{Optional: true},
			"tags": schema.MapAttribute{
				ElementType: types.StringType,
				Optional:    true,
				Validators:  []validator.Map{mapvalidator.NoNullValues()},
			},
			"genres": schema.SetAttribute{
				ElementType: types.StringType,
				Optional:    true,
				Validators:  []validator.Set{setvalidator.NoNullValues()},
			},
			"sections": schema.ListAttribute{
				ElementType: types.StringType,
				Optional:    true,
				Validators:  []validator.List{listvalidator.NoNullValues()},
			},
		},
		Blocks: map[string]schema.Block{
			"shelf": schema.ListNestedBlock{
				Validators: []validator.List{listvalidator.SizeAtMost(8)},
				NestedObject: schema.NestedBlockObject{Attributes: map[string]schema.Attribute{
					"height_cm": schema.Int64Attribute{
						Required:   true,
						Validators: []validator.Int64{int64validator.Between(10, 60)},
					},
					"caption": schema.StringAttribute{Optional: true},
				}},
			},
			"lighting": schema.SingleNestedBlock{Attributes: map[string]schema.Attribute{
				"tone": schema.StringAttribute{
					Optional:   true,
					Validators: []validator.String{stringvalidator.OneOf("warm", "cool")},
				},
				"watts": schema.Int64Attribute{
					Optional:   true,
					Validators: []validator.Int64{int64validator.Between(0, 100)},
				},
			}},
		},
	}
}

func (r *bookcaseResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan bookcaseModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	if resp.Diagnostics.HasError() {
		return
	}
	bookcase, err := r.client.CreateBookcase(expandBookcase(plan))
	if err != nil {
		resp.Diagnostics.AddError("Cannot create bookcase", err.Error())
		return
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, flattenBookcase(bookcase))...)
}

func (r *bookcaseResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var prior bookcaseModel
	resp.Diagnostics.Append(req.State.Get(ctx, &prior)...)
	if resp.Diagnostics.HasError() {
		return
	}
	bookcase, err := r.client.GetBookcase(prior.ID.ValueString())
	if errors.Is(err, api.ErrNotFound) && !readFailsWhenGone.on() {
		resp.State.RemoveResource(ctx)
		return
	}
	if err != nil {
		resp.Diagnostics.AddError("Cannot read bookcase", err.Error())
		return
	}
	state := flattenBookcase(bookcase)
	if readMissesDrift.on() && !prior.Name.IsNull() {
		state.Name = prior.Name
	}
	if readSortsList.on() {
		slices.Sort(state.Sections)
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, state)...)
}

func (r *bookcaseResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var plan, prior bookcaseModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	resp.Diagnostics.Append(req.State.Get(ctx, &prior)...)
	if resp.Diagnostics.HasError() {
		return
	}
	request := expandBookcase(plan)
	if nilBlockPanic.on() && prior.Lighting != nil {
		request.Lighting = &api.Lighting{Tone: plan.Lighting.Tone, Watts: plan.Lighting.Watts}
	}
	bookcase, err := r.client.UpdateBookcase(request)
	if err != nil {
		resp.Diagnostics.AddError("Cannot update bookcase", err.Error())
		return
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, flattenBookcase(bookcase))...)
}

func (r *bookcaseResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var state bookcaseModel
	resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
	if resp.Diagnostics.HasError() {
		return
	}
	if err := r.client.DeleteBookcase(state.ID.ValueString()); err != nil && !errors.Is(err, api.ErrNotFound) {
		resp.Diagnostics.AddError("Cannot delete bookcase", err.Error())
	}
}

func (r *bookcaseResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	resource.ImportStatePassthroughID(ctx, path.Root("id"), req, resp)
}
