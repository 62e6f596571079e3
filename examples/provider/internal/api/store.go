// Package api plays the remote service. It keeps one JSON file per object and has no planted bugs.
package api

import (
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
)

// ErrNotFound is wrapped by every error about an object that does not exist.
var ErrNotFound = errors.New("not found")

// Client reads and writes the objects in one folder.
type Client struct {
	dir string
}

// New returns a client for dir, or for .shelf if dir is empty. The first write creates the folder.
func New(dir string) *Client {
	if dir == "" {
		dir = ".shelf"
	}
	return &Client{dir: dir}
}

var idPattern = regexp.MustCompile(`^([a-z]+)-[0-9a-f]{16}$`)

func newID(kind string) string {
	var random [8]byte
	rand.Read(random[:])
	return kind + "-" + hex.EncodeToString(random[:])
}

func notFound(kind, id string) error {
	return fmt.Errorf("%s %q: %w", kind, id, ErrNotFound)
}

// path refuses ids that the service cannot have issued, so no id reaches outside the folder.
func (c *Client) path(kind, id string) (string, error) {
	if match := idPattern.FindStringSubmatch(id); match == nil || match[1] != kind {
		return "", notFound(kind, id)
	}
	return filepath.Join(c.dir, id+".json"), nil
}

func load[T any](c *Client, kind, id string) (object T, err error) {
	path, err := c.path(kind, id)
	if err != nil {
		return object, err
	}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return object, notFound(kind, id)
	}
	if err != nil {
		return object, err
	}
	err = json.Unmarshal(data, &object)
	return object, err
}

// save renames a finished file into place, so a concurrent reader never sees half an object.
func (c *Client) save(kind, id string, object any) error {
	path, err := c.path(kind, id)
	if err != nil {
		return err
	}
	data, err := json.MarshalIndent(object, "", "  ")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(c.dir, 0o755); err != nil {
		return err
	}
	draft := filepath.Join(c.dir, newID("draft"))
	if err := os.WriteFile(draft, data, 0o644); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

func (c *Client) remove(kind, id string) error {
	path, err := c.path(kind, id)
	if err != nil {
		return err
	}
	err = os.Remove(path)
	if errors.Is(err, fs.ErrNotExist) {
		return notFound(kind, id)
	}
	return err
}
