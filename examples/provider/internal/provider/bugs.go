package provider

import (
	"fmt"
	"slices"
	"strings"
)

// These are set with the linker's -X flag, so that a binary's behaviour is fixed.
var (
	// bugs names the bugs that are switched on, separated by commas.
	bugs string
	// release is "old" for the previous release, in which shelf_book has schema version 0.
	release string
)

// A bug is a planted fault. README.md describes each one.
type bug string

const (
	updateForgetsField     bug = "update-forgets-field"
	updateCannotClear      bug = "update-cannot-clear"
	missingRequiresReplace bug = "missing-requires-replace"
	nilBlockPanic          bug = "nil-block-panic"
	readMissesDrift        bug = "read-misses-drift"
	readFailsWhenGone      bug = "read-fails-when-gone"
	readKeepsWhenGone      bug = "read-keeps-when-gone"
	readSortsList          bug = "read-sorts-list"
	deleteLeavesObject     bug = "delete-leaves-object"
	importOmitsField       bug = "import-omits-field"
	dataSourceDisagrees    bug = "data-source-disagrees"
	normalisationDiff      bug = "normalisation-diff"
	emptyBecomesNull       bug = "empty-becomes-null"
	staleComputedValue     bug = "stale-computed-value"
	changedDefault         bug = "changed-default"
	upgraderLosesID        bug = "upgrader-loses-id"
)

var allBugs = []bug{
	updateForgetsField, updateCannotClear, missingRequiresReplace, nilBlockPanic,
	readMissesDrift, readFailsWhenGone, readKeepsWhenGone, readSortsList,
	deleteLeavesObject, importOmitsField, dataSourceDisagrees, normalisationDiff,
	emptyBecomesNull, staleComputedValue, changedDefault, upgraderLosesID,
}

func (b bug) on() bool {
	return slices.Contains(strings.Split(bugs, ","), string(b))
}

func oldRelease() bool {
	return release == "old"
}

// checkSwitches keeps a misspelt name from passing for a correct build.
func checkSwitches() error {
	for name := range strings.SplitSeq(bugs, ",") {
		if name != "" && !slices.Contains(allBugs, bug(name)) {
			return fmt.Errorf("built with unknown bug %q; the bugs are %v", name, allBugs)
		}
	}
	if release != "" && !oldRelease() {
		return fmt.Errorf(`built with unknown release %q; use "old" or leave it unset`, release)
	}
	return nil
}
