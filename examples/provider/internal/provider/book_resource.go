package provider

import (
	"context"
	"errors"
	"regexp"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"

	"terraform-provider-shelf/internal/api"
)

func bookResource() *schema.Resource {
	r := &schema.Resource{
		Description:   "A book.",
		CreateContext: createBook,
		ReadContext:   readBook,
		UpdateContext: updateBook,
		DeleteContext: deleteBook,
		CustomizeDiff: planBookRevision,
		Importer:      &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext},
		Schema:        bookSchemaV0(),
	}
	if !oldRelease() {
		r.StateUpgraders = []schema.StateUpgrader{
			{Version: 0, Type: r.CoreConfigSchema().ImpliedType(), Upgrade: upgradeBookV0},
		}
		r.Schema, r.SchemaVersion = bookSchema(), 1
	}
	return r
}

// bookSchema keeps clear of SDKv2's confusion of null with zero. Numbers and booleans have defaults.
// Empty strings and collections are refused: the SDK plans a change from null to empty only if
// something else changes too, so its final plan could contradict its first.
func bookSchema() map[string]*schema.Schema {
	s := map[string]*schema.Schema{
		"revision": {Type: schema.TypeInt, Computed: true},
		"title":    {Type: schema.TypeString, Required: true, ValidateFunc: validation.StringLenBetween(1, 200)},
		"format": {
			Type:         schema.TypeString,
			Required:     true,
			ForceNew:     true,
			ValidateFunc: validation.StringInSlice([]string{"hardback", "paperback", "audio"}, false),
		},
		"shelfmark": {
			Type:         schema.TypeString,
			Required:     true,
			ValidateFunc: validation.StringMatch(regexp.MustCompile(`^[A-Za-z]{2}-[0-9]{3}$`), ""),
			StateFunc:    func(v any) string { return strings.ToUpper(v.(string)) },
		},
		"pages": {Type: schema.TypeInt, Required: true, ValidateFunc: validation.IntBetween(16, 5000)},
		"language": {
			Type:         schema.TypeString,
			Optional:     true,
			Computed:     true,
			ValidateFunc: validation.StringInSlice([]string{"en", "de", "fr", "ja"}, false),
		},
		"loan_days": {Type: schema.TypeInt, Optional: true, Default: 14, ValidateFunc: validation.IntBetween(0, 365)},
		"lendable":  {Type: schema.TypeBool, Optional: true, Default: true},
		"subtitle":  optionalText(),
		"donor":     optionalText("supplier"),
		"supplier":  optionalText("donor"),
		"authors": {
			Type:     schema.TypeList,
			Optional: true,
			MinItems: 1,
			Elem:     &schema.Schema{Type: schema.TypeString, ValidateFunc: validation.StringLenBetween(1, 100)},
		},
		"audiences": {
			Type:     schema.TypeSet,
			Optional: true,
			MinItems: 1,
			Elem: &schema.Schema{
				Type:         schema.TypeString,
				ValidateFunc: validation.StringInSlice([]string{"children", "teens", "adults"}, false),
			},
		},
		"edition": {
			Type:     schema.TypeList,
			Optional: true,
			MaxItems: 1,
			Elem: &schema.Resource{Schema: map[string]*schema.Schema{
				"year":     {Type: schema.TypeInt, Required: true, ValidateFunc: validation.IntBetween(1450, 2100)},
				"printing": {Type: schema.TypeInt, Optional: true, Default: 1, ValidateFunc: validation.IntBetween(1, 99)},
			}},
		},
	}
	if normalisationDiff.on() {
		s["shelfmark"].StateFunc = nil
	}
	if changedDefault.on() {
		s["loan_days"].Default = 21
	}
	return s
}

// optionalText has a default so that removing a value plans the "" that the SDK goes on to store.
func optionalText(conflictsWith ...string) *schema.Schema {
	return &schema.Schema{
		Type:          schema.TypeString,
		Optional:      true,
		Default:       "",
		ValidateFunc:  validation.StringLenBetween(1, 200),
		ConflictsWith: conflictsWith,
	}
}

// planBookRevision marks the revision unknown in every update. It asks the diff for its keys
// because HasChange would compare the shelfmark as written with the one in upper case.
func planBookRevision(_ context.Context, d *schema.ResourceDiff, _ any) error {
	if d.Id() == "" || len(d.GetChangedKeysPrefix("")) == 0 {
		return nil
	}
	if oldRelease() {
		return d.SetNewComputed("etag")
	}
	return d.SetNewComputed("revision")
}

func createBook(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
	book, err := meta.(*api.Client).CreateBook(expandBook(d))
	if err != nil {
		return diag.Errorf("creating book: %s", err)
	}
	d.SetId(book.ID)
	return readBook(ctx, d, meta)
}

func readBook(_ context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
	book, err := meta.(*api.Client).GetBook(d.Id())
	if errors.Is(err, api.ErrNotFound) {
		if !readKeepsWhenGone.on() {
			d.SetId("")
		}
		return nil
	}
	if err != nil {
		return diag.Errorf("reading book: %s", err)
	}
	if importOmitsField.on() && len(d.Get("authors").([]any)) == 0 {
		book.Authors = nil
	}
	return diag.FromErr(flattenBook(d, book))
}

func updateBook(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
	book := expandBook(d)
	if updateForgetsField.on() {
		old, _ := d.GetChange("pages")
		book.Pages = old.(int)
	}
	if updateCannotClear.on() && book.Subtitle == "" {
		old, _ := d.GetChange("subtitle")
		book.Subtitle = old.(string)
	}
	if _, err := meta.(*api.Client).UpdateBook(book); err != nil {
		d.Partial(true) // Otherwise the SDK saves the planned values despite the error.
		return diag.Errorf("updating book: %s", err)
	}
	return readBook(ctx, d, meta)
}

func deleteBook(_ context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
	id := d.Id()
	if deleteLeavesObject.on() {
		id = d.Get("shelfmark").(string)
	}
	if err := meta.(*api.Client).DeleteBook(id); err != nil && !errors.Is(err, api.ErrNotFound) {
		return diag.Errorf("deleting book: %s", err)
	}
	return nil
}

func expandBook(d *schema.ResourceData) api.Book {
	book := api.Book{
		ID:        d.Id(),
		Title:     d.Get("title").(string),
		Format:    d.Get("format").(string),
		Shelfmark: d.Get("shelfmark").(string),
		Pages:     d.Get("pages").(int),
		Language:  d.Get("language").(string),
		LoanDays:  d.Get("loan_days").(int),
		Lendable:  d.Get("lendable").(bool),
		Subtitle:  d.Get("subtitle").(string),
		Donor:     d.Get("donor").(string),
		Supplier:  d.Get("supplier").(string),
		Authors:   expandStrings(d.Get("authors").([]any)),
		Audiences: expandStrings(d.Get("audiences").(*schema.Set).List()),
	}
	if d.Get("edition.#").(int) > 0 {
		book.Edition = &api.Edition{Year: d.Get("edition.0.year").(int), Printing: d.Get("edition.0.printing").(int)}
	}
	return book
}

func expandStrings(values []any) []string {
	var result []string
	for _, value := range values {
		if s, ok := value.(string); ok {
			result = append(result, s)
		}
	}
	return result
}

func flattenBook(d *schema.ResourceData, book api.Book) error {
	var edition []any
	if book.Edition != nil {
		edition = append(edition, map[string]any{"year": book.Edition.Year, "printing": book.Edition.Printing})
	}
	return errors.Join(
		setBookRevision(d, book.Revision),
		d.Set("title", book.Title),
		d.Set("format", book.Format),
		d.Set("shelfmark", book.Shelfmark),
		d.Set("pages", book.Pages),
		d.Set("language", book.Language),
		d.Set("loan_days", book.LoanDays),
		d.Set("lendable", book.Lendable),
		d.Set("edition", edition),
		setOptional(d, "subtitle", book.Subtitle),
		setOptional(d, "donor", book.Donor),
		setOptional(d, "supplier", book.Supplier),
		setOptional(d, "authors", book.Authors),
		setOptional(d, "audiences", book.Audiences),
	)
}

// setOptional leaves an attribute alone if it is empty on both sides, so that a refresh does not
// turn null into an empty value.
func setOptional[T string | []string](d *schema.ResourceData, key string, value T) error {
	if _, ok := d.GetOk(key); !ok && len(value) == 0 {
		return nil
	}
	return d.Set(key, value)
}
