package dev.ringfort.cql.syntax;

import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Limits;
import dev.ringfort.cql.grammar.CqlParser;
import dev.ringfort.cql.syntax.Term.Constant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the terms of one statement. It numbers the markers, so it must be given the terms in the order of the text. */
final class TermReader {
    private static final Pattern ISO_DURATION = Pattern.compile(
            "P(?=.*\\d)(\\d+W|(\\d+Y)?(\\d+M)?(\\d+D)?(T(\\d+H)?(\\d+M)?(\\d+S)?)?)", Pattern.CASE_INSENSITIVE);

    /** Where a term stands, which decides what a name in it means. */
    private enum Place {
        SELECTOR,
        VALUE
    }

    private int markers;

    int markers() {
        return markers;
    }

    Term selector(CqlParser.TermContext term) {
        return term(term, Place.SELECTOR);
    }

    Term value(CqlParser.TermContext term) {
        return term(term, Place.VALUE);
    }

    List<Term> values(CqlParser.@Nullable TermsContext terms) {
        return terms(terms, Place.VALUE);
    }

    Term quantity(CqlParser.QuantityContext quantity) {
        return quantity.marker() != null
                ? marker(quantity.marker())
                : new Constant(Constant.Kind.INTEGER, quantity.getText());
    }

    @Nullable
    Term optionalQuantity(CqlParser.@Nullable QuantityContext quantity) {
        return quantity == null ? null : quantity(quantity);
    }

    Term marker(CqlParser.MarkerContext marker) {
        if (markers == Limits.MARKERS) {
            throw new CqlException.Invalid("A statement may have " + Limits.MARKERS + " bind markers at most.");
        }
        return new Term.Marker(markers++, marker.name() == null ? null : Names.of(marker.name()));
    }

    static Constant constant(CqlParser.ConstantContext constant) {
        String text = constant.getText();
        String sign = constant.minus == null ? "" : "-";
        return switch (constant.getStop().getType()) {
            case CqlParser.STRING -> new Constant(Constant.Kind.STRING, unquote(text));
            case CqlParser.INTEGER -> new Constant(Constant.Kind.INTEGER, text);
            case CqlParser.BOOLEAN -> new Constant(Constant.Kind.BOOLEAN, text);
            case CqlParser.UUID -> new Constant(Constant.Kind.UUID, text);
            case CqlParser.HEX -> new Constant(Constant.Kind.HEX, text);
            case CqlParser.DURATION -> new Constant(Constant.Kind.DURATION, text);
            case CqlParser.NAN -> new Constant(Constant.Kind.FLOAT, sign + "NaN");
            case CqlParser.INFINITY -> new Constant(Constant.Kind.FLOAT, sign + "Infinity");
            default -> new Constant(Constant.Kind.FLOAT, text);
        };
    }

    private static String unquote(String text) {
        return text.startsWith("$")
                ? text.substring(2, text.length() - 2)
                : text.substring(1, text.length() - 1).replace("''", "'");
    }

    private List<Term> terms(CqlParser.@Nullable TermsContext terms, Place place) {
        List<Term> read = new ArrayList<>();
        if (terms != null) {
            terms.term().forEach(term -> read.add(term(term, place)));
        }
        return read;
    }

    private Term term(CqlParser.TermContext term, Place place) {
        if (term.getChildCount() > 1) {
            throw Unsupported.feature("arithmetic, counters or adding to collections");
        }
        return operand(term.operand(0), place);
    }

    private Term operand(CqlParser.OperandContext operand, Place place) {
        return switch (operand) {
            case CqlParser.ConstantOperandContext constant -> constant(constant.constant());
            case CqlParser.NullOperandContext _ -> new Term.Null();
            case CqlParser.MarkerOperandContext marker -> marker(marker.marker());
            case CqlParser.CallOperandContext call -> call(call, place);
            case CqlParser.NameOperandContext name -> name(name, place);
            case CqlParser.HintOperandContext hint ->
                new Term.Hinted(Names.type(hint.type()), operand(hint.operand(), place));
            case CqlParser.TupleOperandContext tuple -> new Term.Tuple(terms(tuple.terms(), place));
            case CqlParser.NegatedOperandContext negated -> {
                if (operand(negated.operand(), place) instanceof Constant(var kind, String text)
                        && kind == Constant.Kind.DURATION
                        && !text.startsWith("-")) {
                    yield new Constant(kind, "-" + text);
                }
                throw Unsupported.feature("arithmetic");
            }
            default -> throw Unsupported.feature("collection, vector or user type literals");
        };
    }

    private static Term name(CqlParser.NameOperandContext name, Place place) {
        if (!name.part().isEmpty()) {
            throw Unsupported.feature("selecting a field or an element, as in " + name.getText());
        }
        if (place == Place.SELECTOR) {
            return new Term.ColumnName(Names.of(name.name()));
        }
        if (ISO_DURATION.matcher(name.getText()).matches()) {
            return new Constant(Constant.Kind.DURATION, name.getText());
        }
        throw SyntaxErrors.at(
                name.getStart(),
                "expected a value but found the name " + name.getText() + ". Text goes in single quotes.");
    }

    private Term call(CqlParser.CallOperandContext call, Place place) {
        var name = call.TOKEN() != null ? new Statement.TableName(null, "token") : Names.table(call.tableName());
        String function = name.table();
        if (name.keyspace() != null && !name.keyspace().equals("system")) {
            throw Unsupported.feature(
                    "user-defined functions, such as " + call.tableName().getText());
        }
        if (call.type() != null) {
            throw Unsupported.feature("CAST");
        }
        List<Term> arguments = terms(call.terms(), place);
        boolean countsRows = call.star != null || arguments.equals(List.of(new Constant(Constant.Kind.INTEGER, "1")));
        if (function.equals("count") && countsRows && place == Place.SELECTOR) {
            return new Term.RowCount();
        }
        if (call.star != null) {
            throw SyntaxErrors.at(call.star, "only count takes *, and only in what a SELECT selects.");
        }
        return switch (function) {
            case "writetime" -> cellTime(Term.CellTime.Aspect.WRITETIME, arguments);
            case "maxwritetime" -> cellTime(Term.CellTime.Aspect.MAXWRITETIME, arguments);
            case "ttl" -> cellTime(Term.CellTime.Aspect.TTL, arguments);
            case "count", "min", "max", "sum", "avg" ->
                throw Unsupported.feature("aggregates other than count(*), such as " + function);
            default -> new Term.Call(function, arguments);
        };
    }

    private static Term cellTime(Term.CellTime.Aspect aspect, List<Term> arguments) {
        if (arguments.size() == 1 && arguments.getFirst() instanceof Term.ColumnName(String column)) {
            return new Term.CellTime(aspect, column);
        }
        throw new CqlException.Invalid(aspect + " takes the name of one column.");
    }
}
