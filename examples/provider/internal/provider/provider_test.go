package provider

import (
	"fmt"
	"os"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-testing/terraform"
)

var testAccProtoV6ProviderFactories = map[string]func() (tfprotov6.ProviderServer, error){
	"shelf": NewServer,
}

// TestMain guards every test in the package, whether or not it has a PreCheck: given no binary,
// terraform-plugin-testing would download one.
func TestMain(m *testing.M) {
	os.Setenv("CHECKPOINT_DISABLE", "1")
	os.Unsetenv("TF_ACC_TERRAFORM_VERSION")
	if os.Getenv("TF_ACC") != "" {
		if _, err := os.Stat(os.Getenv("TF_ACC_TERRAFORM_PATH")); err != nil {
			fmt.Fprintln(os.Stderr, "TF_ACC_TERRAFORM_PATH must name a local terraform or tofu binary:", err)
			os.Exit(1)
		}
	}
	m.Run()
}

// testAccPreCheck moves the test, and so the default store, to a folder of its own.
func testAccPreCheck(t *testing.T) {
	t.Chdir(t.TempDir())
}

func testAccCheckStoreEmpty(*terraform.State) error {
	left, err := os.ReadDir(".shelf")
	if len(left) > 0 {
		return fmt.Errorf("objects left after destroy: %v", left)
	}
	return err
}
