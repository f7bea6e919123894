package goldengate

import (
	"cmp"
	"errors"
	"fmt"
	"time"
	_ "time/tzdata" // the same zones on every machine

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// The keys of the settings.
const (
	settingFormatRelease         = "format-release"
	settingTimeZone              = "timezone"
	settingCapture               = "capture"
	settingApply                 = "apply"
	settingDDL                   = "ddl"
	settingAssumeTargetDefs      = "assumetargetdefs"
	settingHandleCollisions      = "handlecollisions"
	settingGetTruncates          = "gettruncates"
	settingSuppressTriggers      = "suppresstriggers"
	settingAllowNonValidatedKeys = "allownonvalidatedkeys"
)

// switchSettings are the parameters that can be set without a file.
var switchSettings = []string{
	settingDDL,
	settingAssumeTargetDefs,
	settingHandleCollisions,
	settingGetTruncates,
	settingSuppressTriggers,
	settingAllowNonValidatedKeys,
}

// settings hold for every process. They come from the user, or from GLOBALS.
type settings struct {
	// format replaces what the files say of their trails.
	format release
	// These say whether the Extracts and the Replicats are integrated, which their files need not.
	integratedCapture, integratedApply schema.State
	// ddlOn stands in for an Extract's DDL parameter, and ddlOff overrules one.
	ddlOn, ddlOff    bool
	handleCollisions bool
	getTruncates     bool

	assumeTargetDefs        bool
	ignoreTrailDefs         bool
	suppressesTriggers      schema.State
	allowsNullableKeys      schema.State
	allowInvisibleIndexKeys bool
	allowNonValidatedKeys   bool
	exactNames              bool
	excludeWildcardsOnly    bool
	oldQuotes               bool
}

func parseSettings(given pipeline.Settings) (settings, error) {
	for _, key := range switchSettings {
		if _, err := given.Choice(key, "", "on", "off", "true", "false", "override"); err != nil {
			return settings{}, err
		}
	}
	formatText := given[settingFormatRelease]
	format := parseRelease(formatText)
	if formatText != "" && format == unknownRelease {
		return settings{}, fmt.Errorf("format-release cannot be %.20q; write it like 12.1 or 19.1", formatText)
	}

	capture, captureErr := given.Choice(settingCapture, "", "integrated", "classic")
	apply, applyErr := given.Choice(settingApply, "", "integrated", "nonintegrated")
	if err := errors.Join(captureErr, applyErr); err != nil {
		return settings{}, err
	}

	isOn := func(key string) bool {
		return given.Is(key, "on") || given.Is(key, "true") || given.Is(key, "override")
	}
	return settings{
		format:                format,
		ddlOn:                 isOn(settingDDL),
		ddlOff:                given.Is(settingDDL, "off") || given.Is(settingDDL, "false"),
		handleCollisions:      isOn(settingHandleCollisions),
		getTruncates:          isOn(settingGetTruncates),
		assumeTargetDefs:      isOn(settingAssumeTargetDefs),
		ignoreTrailDefs:       given.Is(settingAssumeTargetDefs, "override"),
		integratedCapture:     stateIfGiven(capture, capture == "integrated"),
		integratedApply:       stateIfGiven(apply, apply == "integrated"),
		suppressesTriggers:    stateIfGiven(given[settingSuppressTriggers], isOn(settingSuppressTriggers)),
		allowNonValidatedKeys: isOn(settingAllowNonValidatedKeys),
	}, nil
}

func stateIfGiven(text string, isOn bool) schema.State {
	switch {
	case text == "":
		return ""
	case isOn:
		return schema.On
	}
	return schema.Off
}

// addGlobals switches on what a GLOBALS file has.
func (s *settings) addGlobals(globals switches) {
	s.assumeTargetDefs = s.assumeTargetDefs || globals.assumeTargetDefs
	s.ignoreTrailDefs = s.ignoreTrailDefs || globals.noUseTrailDefs
	s.suppressesTriggers = cmp.Or(s.suppressesTriggers, globals.suppressesTriggers)
	s.allowsNullableKeys = cmp.Or(s.allowsNullableKeys, globals.allowsNullableKeys)
	s.allowInvisibleIndexKeys = s.allowInvisibleIndexKeys || globals.allowInvisibleIndexKeys
	s.allowNonValidatedKeys = s.allowNonValidatedKeys || globals.allowNonValidatedKeys
	s.exactNames = s.exactNames || globals.nameMatchExact
	s.excludeWildcardsOnly = s.excludeWildcardsOnly || globals.excludeWildcardsOnly
	s.oldQuotes = s.oldQuotes || globals.noUseANSIQuotes
}

// parseTimeZone returns the zone of the transcripts' clocks, or nil if none is given.
func parseTimeZone(given pipeline.Settings) (*time.Location, error) {
	name := given[settingTimeZone]
	if name == "" {
		return nil, nil
	}
	zone, err := time.LoadLocation(name)
	// "Local" would make a report depend on the machine that writes it.
	if err != nil || name == "Local" {
		return nil, fmt.Errorf("timezone cannot be %.40q; write it like Asia/Shanghai", name)
	}
	return zone, nil
}
