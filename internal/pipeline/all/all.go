// Package all lists the replication products, and picks one by its name or its files.
package all

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline/datasail"

	"github.com/driftcheck/driftcheck/internal/file/textfile"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/debezium"
	"github.com/driftcheck/driftcheck/internal/pipeline/flinkcdc"
	"github.com/driftcheck/driftcheck/internal/pipeline/goldengate"
	"github.com/driftcheck/driftcheck/internal/pipeline/mysqlreplication"
	"github.com/driftcheck/driftcheck/internal/pipeline/postgreslogical"
	"github.com/driftcheck/driftcheck/internal/text/suggest"
)

var products = []*pipeline.Product{
	datasail.Product,
	debezium.Product,
	flinkcdc.Product,
	goldengate.Product,
	mysqlreplication.Product,
	postgreslogical.Product,
}

// Kinds lists the products' names.
func Kinds() (kinds []string) {
	for _, p := range products {
		kinds = append(kinds, p.Kind)
	}
	slices.Sort(kinds)
	return kinds
}

// Load builds the pipeline that the inputs name. With none, it is the neutral one.
func Load(inputs []string, in pipeline.Input) (*pipeline.Pipeline, error) {
	var chosen *pipeline.Product
	for _, input := range inputs {
		product, files, err := identify(input, in.FS)
		if err != nil {
			return nil, err
		}
		if chosen != nil && chosen != product {
			return nil, fmt.Errorf("%s is for %s, and an earlier --pipeline is for %s; check one pipeline at a time", input, product.Kind, chosen.Kind)
		}
		chosen, in.Files = product, append(in.Files, files...)
	}
	given := in.Settings
	in.Settings = pipeline.Settings{}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		lower := strings.ToLower(key)
		switch in.Settings[lower] = given[key]; {
		case lower == onlineDDL:
		case chosen == nil:
			return nil, fmt.Errorf("--set %s needs a pipeline; give --pipeline", key)
		case !slices.Contains(chosen.Settings, lower):
			return nil, fmt.Errorf("%s has no setting %s (it has %s)%s", chosen.Kind, key, strings.Join(chosen.Settings, ", "), suggest.Hint(key, chosen.Settings))
		}
	}
	tool, err := chooseTool(in)
	if err != nil || chosen == nil {
		neutral := pipeline.Neutral()
		neutral.Online = tool
		return neutral, err
	}
	flow, err := chosen.Build(in)
	if err != nil {
		return nil, err
	}
	flow.Kind, flow.Online = chosen.Kind, tool
	flow.FillDefaults()
	return flow, nil
}

func identify(input string, files fs.FS) (*pipeline.Product, []pipeline.File, error) {
	if at := slices.IndexFunc(products, func(p *pipeline.Product) bool { return strings.EqualFold(p.Kind, input) }); at >= 0 {
		return products[at], nil, nil
	}
	found, err := read(input, files)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, fmt.Errorf("%s is neither a file nor a kind of pipeline (%s)%s", input, strings.Join(Kinds(), ", "), suggest.Hint(input, Kinds()))
	} else if err != nil {
		return nil, nil, err
	}
	for _, p := range products {
		if own := slices.DeleteFunc(slices.Clone(found), func(f pipeline.File) bool { return p.Recognise == nil || !p.Recognise(f) }); len(own) > 0 {
			return p, own, nil
		}
	}
	return nil, nil, fmt.Errorf("%s holds nothing of a known pipeline; give GoldenGate parameter, DEFGEN or GGSCI files, "+
		"a Debezium connector's configuration, or a Flink CDC pipeline", input)
}

// read returns a file, or the files in a folder and in its dirprm.
func read(input string, files fs.FS) (found []pipeline.File, err error) {
	if files == nil {
		return nil, fs.ErrNotExist
	}
	info, err := fs.Stat(files, input)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		text, err := textfile.Read(files, input)
		return []pipeline.File{{Name: input, Text: text}}, err
	}
	for _, folder := range []string{input, path.Join(input, "dirprm")} {
		entries, err := fs.ReadDir(files, folder)
		if err != nil && folder == input {
			return nil, err
		}
		for _, entry := range entries {
			name := path.Join(folder, entry.Name())
			// A product's home also holds programs and trails, which are large.
			if info, err := fs.Stat(files, name); err != nil || !info.Mode().IsRegular() || info.Size() > 8<<20 || entry.Name()[0] == '.' {
				continue
			}
			text, err := textfile.Read(files, name)
			if err != nil {
				return nil, err
			}
			found = append(found, pipeline.File{Name: name, Text: text, InFolder: true})
		}
	}
	return found, nil
}
