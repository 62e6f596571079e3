package api

import (
	"cmp"
	"fmt"
)

// Bookcase keeps null apart from empty in every optional field.
type Bookcase struct {
	ID          string            `json:"id"`
	Revision    int64             `json:"revision"`
	Name        string            `json:"name"`
	Material    string            `json:"material"`
	Capacity    *int64            `json:"capacity"`
	Description *string           `json:"description"`
	Room        *string           `json:"room"`
	Warehouse   *string           `json:"warehouse"`
	Locked      *bool             `json:"locked"`
	Tags        map[string]string `json:"tags"`
	Genres      []string          `json:"genres"`
	Sections    []string          `json:"sections"`
	Shelves     []Shelf           `json:"shelves"`
	Lighting    *Lighting         `json:"lighting"`
}

// Shelf is one board of a bookcase.
type Shelf struct {
	HeightCM int64   `json:"height_cm"`
	Caption  *string `json:"caption"`
}

// Lighting is a bookcase's lamp.
type Lighting struct {
	Tone  *string `json:"tone"`
	Watts *int64  `json:"watts"`
}

// CreateBookcase assigns an id, and a material and a capacity if they are missing.
func (c *Client) CreateBookcase(b Bookcase) (Bookcase, error) {
	b.ID, b.Revision = newID("bookcase"), 1
	b.Material = cmp.Or(b.Material, "pine")
	b.Capacity = cmp.Or(b.Capacity, new(int64(100)))
	return b, c.save("bookcase", b.ID, b)
}

// GetBookcase returns the bookcase with this id.
func (c *Client) GetBookcase(id string) (Bookcase, error) {
	return load[Bookcase](c, "bookcase", id)
}

// UpdateBookcase overwrites a bookcase. A missing material or capacity keeps its value.
func (c *Client) UpdateBookcase(b Bookcase) (Bookcase, error) {
	old, err := c.GetBookcase(b.ID)
	if err != nil {
		return Bookcase{}, err
	}
	b.Material = cmp.Or(b.Material, old.Material)
	if b.Material != old.Material {
		return Bookcase{}, fmt.Errorf("bookcase %q: material cannot be changed", b.ID)
	}
	b.Capacity = cmp.Or(b.Capacity, old.Capacity)
	b.Revision = old.Revision + 1
	return b, c.save("bookcase", b.ID, b)
}

// DeleteBookcase removes a bookcase. Its labels stay until they are deleted themselves.
func (c *Client) DeleteBookcase(id string) error {
	return c.remove("bookcase", id)
}
