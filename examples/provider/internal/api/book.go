package api

import (
	"cmp"
	"fmt"
	"strings"
)

// Book treats an empty field as an absent one.
type Book struct {
	ID        string   `json:"id"`
	Revision  int      `json:"revision"`
	Title     string   `json:"title"`
	Format    string   `json:"format"`
	Shelfmark string   `json:"shelfmark"`
	Pages     int      `json:"pages"`
	Language  string   `json:"language"`
	LoanDays  int      `json:"loan_days"`
	Lendable  bool     `json:"lendable"`
	Subtitle  string   `json:"subtitle,omitempty"`
	Donor     string   `json:"donor,omitempty"`
	Supplier  string   `json:"supplier,omitempty"`
	Authors   []string `json:"authors,omitempty"`
	Audiences []string `json:"audiences,omitempty"`
	Edition   *Edition `json:"edition,omitempty"`
}

// Edition says when a book was printed.
type Edition struct {
	Year     int `json:"year"`
	Printing int `json:"printing"`
}

// CreateBook assigns an id, and a language if it is missing. The shelfmark is stored in upper case.
func (c *Client) CreateBook(b Book) (Book, error) {
	b.ID, b.Revision = newID("book"), 1
	b.Language = cmp.Or(b.Language, "en")
	b.Shelfmark = strings.ToUpper(b.Shelfmark)
	return b, c.save("book", b.ID, b)
}

// GetBook returns the book with this id.
func (c *Client) GetBook(id string) (Book, error) {
	return load[Book](c, "book", id)
}

// UpdateBook overwrites a book. A missing language keeps its value.
func (c *Client) UpdateBook(b Book) (Book, error) {
	old, err := c.GetBook(b.ID)
	if err != nil {
		return Book{}, err
	}
	if b.Format != old.Format {
		return Book{}, fmt.Errorf("book %q: format cannot be changed", b.ID)
	}
	b.Language = cmp.Or(b.Language, old.Language)
	b.Shelfmark = strings.ToUpper(b.Shelfmark)
	b.Revision = old.Revision + 1
	return b, c.save("book", b.ID, b)
}

// DeleteBook removes a book.
func (c *Client) DeleteBook(id string) error {
	return c.remove("book", id)
}
