package datasets

import (
	"maps"
	"slices"
	"strings"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/eval"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/source"
)

// SplitSetting is the one setting of a data set that is not a block's.
const SplitSetting = "training.split"

// The others start with the type of their block, whatever id a model gives it.
const (
	dataPrefix = "data."
	textPrefix = "text."
)

// maxWords is a setting of both blocks, and the text block's overrules. A data set has only the data block's.
const maxWords = "max-words"

// Params declares the settings that a data set may have, under their full names.
// It leaves out those that describe the model.
func Params() (params []block.Param) {
	others := []string{dataPrefix + block.OptionalParam, dataPrefix + "keep", textPrefix + maxWords, textPrefix + "weighting"}
	for _, spec := range []*block.Spec{source.Data, source.Text} {
		for _, param := range spec.Params {
			if param.Name = spec.Name + "." + param.Name; !slices.Contains(others, param.Name) {
				params = append(params, param)
			}
		}
	}
	return params
}

// choosesText reports whether settings need a text block.
func choosesText(settings map[string]string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(settings)), func(key string) bool { return strings.HasPrefix(key, textPrefix) })
}

// Group is the settings that concern one kind of data.
type Group int

// The groups.
const (
	LikesGroup Group = iota
	TextGroup
	TableGroup
)

// ParamsOf returns the part of Params that is in a group.
func ParamsOf(group Group) []block.Param {
	own := map[Group]string{LikesGroup: "min-rating", TextGroup: maxWords, TableGroup: "target"}[group]
	return slices.DeleteFunc(Params(), func(param block.Param) bool {
		return param.Name != dataPrefix+own && !(group == TextGroup && strings.HasPrefix(param.Name, textPrefix))
	})
}

// Listed writes settings as ID.PARAMETER=VALUE, in order.
func Listed(settings map[string]string) (list []string) {
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		list = append(list, key+"="+settings[key])
	}
	return list
}

// CheckSettings refuses a setting that a data set cannot have, or a wrong value.
func CheckSettings(settings map[string]string) error {
	_, err := Options(settings)
	return err
}

// Options returns the way in which a model with no data settings of its own reads a set that has these.
func Options(settings map[string]string) (data.Options, error) {
	values, declared := block.Params{}, Params()
	for _, param := range slices.Concat(source.Text.Params, source.Data.Params) {
		values[param.Name] = param.Default
	}
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		if key == SplitSetting {
			if _, fault := eval.ParseSplit(settings[key], block.ByRanking); fault != nil {
				return data.Options{}, fault
			}
			continue
		}
		at := slices.IndexFunc(declared, func(p block.Param) bool { return p.Name == key })
		if at < 0 {
			var names []string
			for _, param := range declared {
				names = append(names, param.Name)
			}
			return data.Options{}, refusal.New(key, "a data set has no such setting", "use one of "+strings.Join(append(names, SplitSetting), ", "))
		}
		value, fault := declared[at].Parse(settings[key])
		if fault != nil {
			return data.Options{}, refusal.New(key, fault.What, fault.Fix)
		}
		_, name, _ := strings.Cut(key, ".")
		values[name] = value
	}
	options := source.Data.Reads(values)
	if choosesText(settings) {
		options.Content = source.Text.Prepares(values)
	}
	return options, nil
}
