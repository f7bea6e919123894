package connect

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/configfile"
)

// jsonObject keeps its values as they are written.
type jsonObject map[string]json.RawMessage

// listedConnector is an entry of a worker's reply to GET /connectors?expand=info&expand=status.
type listedConnector struct {
	Info   jsonObject `json:"info"`
	Status *Status    `json:"status"`
}

// parseJSON reads one connector, an array of them, or a worker's listing.
func parseJSON(file pipeline.File) (File, error) {
	text := file.Text
	var listing map[string]listedConnector
	if json.Unmarshal([]byte(text), &listing) == nil && isListing(listing) {
		return parseListing(file, listing)
	}
	if !strings.HasPrefix(strings.TrimSpace(text), "[") {
		text = "[" + text + "]"
	}
	var objects []jsonObject
	if err := json.Unmarshal([]byte(text), &objects); err != nil {
		return File{}, invalid(file, configfile.LineOfJSON(text, err), configfile.JSON)
	}

	var parsed File
	for _, object := range objects {
		settings, err := object.settings(file)
		if err != nil {
			return File{}, err
		}
		parsed.Connectors = append(parsed.Connectors, &Connector{Settings: settings})
	}
	return parsed, nil
}

func isListing(listing map[string]listedConnector) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(listing)), func(entry listedConnector) bool { return entry.Info != nil })
}

func parseListing(file pipeline.File, listing map[string]listedConnector) (File, error) {
	parsed := File{IsListing: true}
	for _, name := range slices.Sorted(maps.Keys(listing)) {
		settings, err := listing[name].Info.settings(file)
		if err != nil {
			return File{}, err
		}
		settings["name"] = name
		parsed.Connectors = append(parsed.Connectors, &Connector{Settings: settings, Status: listing[name].Status})
	}
	return parsed, nil
}

// settings are those of the object's "config", with its name, or else the object's own.
func (o jsonObject) settings(file pipeline.File) (pipeline.Settings, error) {
	if config, isNested := o["config"]; isNested {
		inner := jsonObject{}
		if name, isNamed := o["name"]; isNamed {
			inner["name"] = name
		}
		if err := json.Unmarshal(config, &inner); err != nil {
			return nil, invalid(file, 0, configfile.JSON)
		}
		o = inner
	}

	settings := pipeline.Settings{}
	for key, raw := range o {
		isScalar := raw[0] != '[' && raw[0] != '{'
		if !isScalar && selectionKey.MatchString(key) {
			return nil, notText(file, key)
		}
		var text string
		if err := json.Unmarshal(raw, &text); err != nil {
			text = string(raw) // a number or a boolean, as it was written
		}
		settings[strings.ToLower(key)] = text
	}
	return settings, nil
}
