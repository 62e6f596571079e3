// Command terraform-provider-shelf is an example provider whose API is a folder of JSON files.
package main

import (
	"log"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"

	"terraform-provider-shelf/internal/provider"
)

func main() {
	server, err := provider.NewServer()
	if err != nil {
		log.Fatal(err)
	}
	err = tf6server.Serve("planfuzz/shelf", func() tfprotov6.ProviderServer { return server })
	if err != nil {
		log.Fatal(err)
	}
}
