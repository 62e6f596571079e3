package provider

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/terraform"
)

func TestAccBookcase(t *testing.T) {
	const name = "shelf_bookcase.test"
	resource.Test(t, resource.TestCase{
		PreCheck:                 func() { testAccPreCheck(t) },
		ProtoV6ProviderFactories: testAccProtoV6ProviderFactories,
		CheckDestroy:             testAccCheckStoreEmpty,
		Steps: []resource.TestStep{
			{
				Config: `resource "shelf_bookcase" "test" { name = "Hall" }`,
				Check: resource.ComposeAggregateTestCheckFunc(
					resource.TestCheckResourceAttr(name, "material", "pine"),
					resource.TestCheckResourceAttr(name, "capacity", "100"),
					resource.TestCheckResourceAttr(name, "revision", "1"),
				),
			},
			{
				Config: `
resource "shelf_bookcase" "test" {
  name        = "Study"
  description = "By the window"
  tags        = { floor = "2" }
  genres      = ["poetry", "travel"]
  sections    = ["new", "classics"]
  shelf { height_cm = 30 }
  lighting { tone = "warm" }
}

data "shelf_bookcase" "test" { id = shelf_bookcase.test.id }`,
				Check: resource.ComposeAggregateTestCheckFunc(
					resource.TestCheckResourceAttr(name, "name", "Study"),
					resource.TestCheckResourceAttr(name, "revision", "2"),
					resource.TestCheckResourceAttrPair(name, "description", "data."+name, "description"),
				),
			},
			{ResourceName: name, ImportState: true, ImportStateVerify: true},
		},
	})
}

func TestAccBook(t *testing.T) {
	const name = "shelf_book.test"
	resource.Test(t, resource.TestCase{
		PreCheck:                 func() { testAccPreCheck(t) },
		ProtoV6ProviderFactories: testAccProtoV6ProviderFactories,
		CheckDestroy:             testAccCheckStoreEmpty,
		Steps: []resource.TestStep{
			{
				Config: `
resource "shelf_book" "test" {
  title     = "Tides"
  format    = "paperback"
  shelfmark = "sc-101"
  pages     = 120
}`,
				Check: resource.ComposeAggregateTestCheckFunc(
					resource.TestCheckResourceAttr(name, "shelfmark", "SC-101"),
					resource.TestCheckResourceAttr(name, "language", "en"),
					resource.TestCheckResourceAttr(name, "revision", "1"),
				),
			},
			{
				Config: `
resource "shelf_book" "test" {
  title     = "Tides"
  subtitle  = "With tables"
  format    = "paperback"
  shelfmark = "sc-101"
  pages     = 144
  authors   = ["Anonymous"]
  audiences = ["teens", "adults"]
  edition { year = 1999 }
}`,
				Check: resource.ComposeAggregateTestCheckFunc(
					resource.TestCheckResourceAttr(name, "pages", "144"),
					resource.TestCheckResourceAttr(name, "revision", "2"),
				),
			},
			{ResourceName: name, ImportState: true, ImportStateVerify: true},
		},
	})
}

func TestAccLabel(t *testing.T) {
	const name = "shelf_label.test"
	config := func(text string) string {
		return `
resource "shelf_bookcase" "test" { name = "Hall" }

resource "shelf_label" "test" {
  bookcase_id = shelf_bookcase.test.id
  text        = "` + text + `"
}`
	}
	resource.Test(t, resource.TestCase{
		PreCheck:                 func() { testAccPreCheck(t) },
		ProtoV6ProviderFactories: testAccProtoV6ProviderFactories,
		CheckDestroy:             testAccCheckStoreEmpty,
		Steps: []resource.TestStep{
			{Config: config("Atlases"), Check: resource.TestCheckResourceAttr(name, "text", "Atlases")},
			{Config: config("Maps"), Check: resource.TestCheckResourceAttr(name, "text", "Maps")},
			{
				ResourceName:      name,
				ImportState:       true,
				ImportStateVerify: true,
				ImportStateIdFunc: func(s *terraform.State) (string, error) {
					label := s.RootModule().Resources[name].Primary
					return label.Attributes["bookcase_id"] + "/" + label.ID, nil
				},
			},
		},
	})
}
