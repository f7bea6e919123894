package ddl

import (
	"strconv"
	"strings"
)

// function works out the functions from which statements and guards are commonly built.
func (r *run) function(name string, arguments [][]Token) codeValue {
	const branches = 3

	switch {
	case name == "IF" && len(arguments) == branches:
		return r.pick(r.evaluate(arguments[0]),
			func() codeValue { return r.evaluate(arguments[1]) },
			func() codeValue { return r.evaluate(arguments[2]) })
	case name == "COUNT" && r.scope != nil && len(arguments) == 1 && !startsWith(arguments[0], "DISTINCT"):
		return r.scope.count
	case name == "CHR" && len(arguments) == 1:
		if code, known := r.evaluate(arguments[0]).number(); known {
			return constant(string(rune(code)))
		}
	}

	values := r.evaluateAll(arguments)
	if result, known := textFunction(name, values); known {
		return result
	}
	r.checkHandedText(name, values)
	result := r.doubtOfName([]string{name})
	for _, v := range values {
		result = result.doubting(askedAbout(v))
	}
	if r.scope != nil {
		result = result.doubting(r.scope.source)
	}
	return unknownFrom(result)
}

func textFunction(name string, arguments []codeValue) (result codeValue, known bool) {
	if len(arguments) == 0 {
		return codeValue{}, false
	}

	first := arguments[0]
	switch name {
	case "CONCAT":
		return joined(arguments...), true
	case "CONCAT_WS":
		var parts []codeValue
		for _, argument := range arguments[1:] {
			parts = append(parts, first, argument)
		}
		return joined(parts[min(1, len(parts)):]...), true
	case "FORMAT":
		return formatted(first, arguments[1:]), true
	case "UPPER":
		return first.mapped(strings.ToUpper), true
	case "LOWER":
		return first.mapped(strings.ToLower), true
	case "QUOTE_IDENT":
		return first.mapped(quoteName), true
	case "QUOTE_LITERAL", "QUOTE":
		return first.mapped(quoteText), true
	case "COALESCE", "IFNULL", "NVL":
		return firstNotNull(arguments), true
	}
	return codeValue{}, false
}

func firstNotNull(arguments []codeValue) codeValue {
	first := arguments[0]
	switch isNull, known := nullTest(first).truth(); {
	case len(arguments) == 1, known && !isNull:
		return first
	case known:
		return firstNotNull(arguments[1:])
	}
	return oneOf(first, first, firstNotNull(arguments[1:]))
}

func quoteName(name string) string {
	if strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_"+hole) == "" {
		return name
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

func quoteText(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// formatted fills in %s, %I and %L, which may name their argument as in %2$I.
func formatted(format codeValue, arguments []codeValue) codeValue {
	if len(format.texts) != 1 {
		return unknownFrom(format)
	}

	result := constant("").doubting(format)
	next := 0
	for rest := format.texts[0]; rest != ""; {
		plain, specifier, found := strings.Cut(rest, "%")
		result = joined(result, constant(plain))
		end := strings.IndexAny(specifier, "sIL%")
		if !found || end < 0 {
			break
		}
		rest = specifier[end+1:]
		if specifier[end] == '%' {
			result = joined(result, constant("%"))
			continue
		}

		if position, _, numbered := strings.Cut(specifier[:end], "$"); numbered {
			next, _ = strconv.Atoi(position)
			next--
		}
		argument := unknown(dataDoubt)
		if next >= 0 && next < len(arguments) {
			argument = arguments[next]
		}
		result = joined(result, quotedAs(specifier[end], argument))
		next++
	}
	return result
}

func quotedAs(specifier byte, argument codeValue) codeValue {
	switch specifier {
	case 'I':
		return argument.mapped(quoteName)
	case 'L':
		return argument.mapped(quoteText)
	}
	return argument
}
