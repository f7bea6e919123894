package all

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/serverstate"
	"github.com/driftcheck/driftcheck/internal/text/option"
	"github.com/driftcheck/driftcheck/internal/text/suggest"
	"github.com/driftcheck/driftcheck/schema"
)

// Load builds the pipeline that the inputs name, each by a kind, a file or a folder. With none,
// it is the neutral one. The pipeline has its defaults filled in.
func Load(inputs []string, in pipeline.Input) (*pipeline.Pipeline, error) {
	product, files, err := chooseProduct(inputs, in.FS)
	if err != nil {
		return nil, err
	}
	in.Files = append(in.Files, files...)

	in.Settings, err = checkSettings(in.Settings, product)
	if err != nil {
		return nil, err
	}
	tool, err := chooseOnlineTool(in)
	if err != nil {
		return nil, err
	}

	built, err := build(product, in)
	if err != nil {
		return nil, err
	}
	built.Online = tool
	built.CaptureUser = cmp.Or(in.Wishes.CaptureUser, built.CaptureUser)
	built.ApplyUser = cmp.Or(in.Wishes.ApplyUser, built.ApplyUser)
	if target := serverstate.Postgres(in.Target.Catalog); target != nil && built.ApplyUser != "" {
		if serverstate.SessionOf(target, built.ApplyUser).SkipsTriggers {
			built.Triggers = schema.Off
			built.Cascades = schema.Off
		}
	}
	return built, nil
}

func build(product *pipeline.Product, in pipeline.Input) (*pipeline.Pipeline, error) {
	if product == nil {
		return pipeline.Neutral(), nil
	}

	built, err := product.Build(in)
	if err != nil {
		return nil, err
	}
	built.Kind = product.Kind
	built.FillDefaults()
	return built, nil
}

// chooseProduct returns the one product that all inputs are for, with its files; or nil for no inputs.
func chooseProduct(inputs []string, disk fs.FS) (*pipeline.Product, []pipeline.File, error) {
	var chosen *pipeline.Product
	var files []pipeline.File
	for _, input := range inputs {
		product, ownFiles, err := identify(input, disk)
		if err != nil {
			return nil, nil, err
		}
		if chosen != nil && chosen != product {
			return nil, nil, option.Errorf("%s is for %s, and an earlier %s is for %s; check one pipeline at a time",
				input, product.Kind, option.Pipeline, chosen.Kind)
		}
		chosen = product
		files = append(files, ownFiles...)
	}
	return chosen, files, nil
}

// identify returns the product that an input is for. A kind wins over a file of that name.
func identify(input string, disk fs.FS) (*pipeline.Product, []pipeline.File, error) {
	for _, product := range products {
		if strings.EqualFold(product.Kind, input) {
			return product, nil, nil
		}
	}

	files, err := readInput(input, disk)
	if errors.Is(err, fs.ErrNotExist) {
		kinds := Kinds()
		return nil, nil, fmt.Errorf("%s is neither a file nor a kind of pipeline (%s)%s",
			input, strings.Join(kinds, ", "), suggest.Hint(input, kinds))
	}
	if err != nil {
		return nil, nil, err
	}

	for _, product := range products {
		if ownFiles := recognised(product, files); len(ownFiles) > 0 {
			return product, ownFiles, nil
		}
	}
	return nil, nil, fmt.Errorf("%s holds nothing of a known pipeline; give %s", input, knownFiles())
}

func recognised(product *pipeline.Product, files []pipeline.File) []pipeline.File {
	if product.Recognise == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(files), func(file pipeline.File) bool { return !product.Recognise(file) })
}

// knownFiles lists what the products read, as "a, b, or c".
func knownFiles() string {
	var known []string
	for _, product := range products {
		if product.Files != "" {
			known = append(known, product.Files)
		}
	}
	slices.Sort(known)

	last := len(known) - 1
	return strings.Join(known[:last], ", ") + ", or " + known[last]
}

// checkSettings refuses the keys that the product lacks, and puts the others in lower case.
func checkSettings(given pipeline.Settings, product *pipeline.Product) (pipeline.Settings, error) {
	checked := pipeline.Settings{}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		lower := strings.ToLower(key)
		switch {
		case lower == onlineToolSetting:
		case product == nil:
			return nil, option.Errorf("%s %s needs a pipeline; give %s", option.Settings, key, option.Pipeline)
		case !slices.Contains(product.Settings, lower):
			return nil, fmt.Errorf("%s has no setting %s (it has %s)%s",
				product.Kind, key, strings.Join(product.Settings, ", "), suggest.Hint(key, product.Settings))
		}
		checked[lower] = given[key]
	}
	return checked, nil
}
