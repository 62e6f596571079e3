package api

// Label belongs to a bookcase, and can be reached only with both ids.
type Label struct {
	ID         string `json:"id"`
	BookcaseID string `json:"bookcase_id"`
	Text       string `json:"text"`
}

// CreateLabel assigns an id. The bookcase must exist.
func (c *Client) CreateLabel(l Label) (Label, error) {
	if _, err := c.GetBookcase(l.BookcaseID); err != nil {
		return Label{}, err
	}
	l.ID = newID("label")
	return l, c.save("label", l.ID, l)
}

// GetLabel returns one label of a bookcase.
func (c *Client) GetLabel(bookcaseID, id string) (Label, error) {
	l, err := load[Label](c, "label", id)
	if err == nil && l.BookcaseID != bookcaseID {
		return Label{}, notFound("label", id)
	}
	return l, err
}

// UpdateLabel overwrites a label's text.
func (c *Client) UpdateLabel(l Label) (Label, error) {
	if _, err := c.GetLabel(l.BookcaseID, l.ID); err != nil {
		return Label{}, err
	}
	return l, c.save("label", l.ID, l)
}

// DeleteLabel removes one label of a bookcase.
func (c *Client) DeleteLabel(bookcaseID, id string) error {
	if _, err := c.GetLabel(bookcaseID, id); err != nil {
		return err
	}
	return c.remove("label", id)
}
