package dev.ringfort.cql.syntax;

import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Limits;
import dev.ringfort.cql.grammar.CqlParser;
import dev.ringfort.cql.syntax.Term.Constant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Reads the terms of one statement. It numbers the markers, so it must be given the terms in the order of the text. */
final class TermReader {
    private static final Pattern ISO_DURATION = Pattern.compile(
            "P(?=.*\\d)(\\d+W|(\\d+Y)?(\\d+M)?(\\d+D)?(T(\\d+H)?(\\d+M)?(\\d+S)?)?)", Pattern.CASE_INSENSITIVE);

    /** Each operator or selection in a row puts the ones before it a level deeper in the tree. */
    private static final int LONGEST_CHAIN = 128;

    /** Where a term stands, which decides what a name in it means. */
    private enum Place {
        SELECTOR,
        ASSIGNMENT,
        VALUE
    }

    private int markers;
    private int chained;

    int markers() {
        return markers;
    }

    Term selector(CqlParser.TermContext term) {
        return term(term, Place.SELECTOR);
    }

    /** What follows {@code column =} in an UPDATE: a value whose outermost operands may be the names of columns. */
    Term assigned(CqlParser.TermContext term) {
        return term(term, Place.ASSIGNMENT);
    }

    Term value(CqlParser.TermContext term) {
        return term(term, Place.VALUE);
    }

    List<Term> values(CqlParser.@Nullable TermsContext terms) {
        return terms(terms, Place.VALUE);
    }

    /** A {@link Term.Field}, {@link Term.Element} or {@link Term.Slice} of the term. */
    Term part(Term of, CqlParser.PartContext part) {
        if (part.name() != null) {
            return new Term.Field(of, Names.of(part.name()));
        }
        Term from = part.from == null ? null : value(part.from);
        Term to = part.to == null ? null : value(part.to);
        if (from == null && to == null) {
            throw SyntaxErrors.at(part.getStart(), "expected a key or a range of keys in the brackets.");
        }
        return from != null && part.range == null ? new Term.Element(of, from) : new Term.Slice(of, from, to);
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

    static String unquote(String text) {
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
        if (term.getChildCount() == 1 && !(term.getChild(0) instanceof CqlParser.HintOperandContext)) {
            return operand(term.operand(0), place);
        }
        List<CqlParser.OperandContext> operands = term.operand();
        lengthenChain(operands.size(), term);
        var sum = new Precedence(operand(operands.getFirst(), place));
        for (int i = 1; i < operands.size(); i++) {
            sum.append(term.getChild(2 * i - 1).getText().charAt(0), operand(operands.get(i), place));
        }
        chained -= operands.size();
        return sum.finish();
    }

    private void lengthenChain(int links, ParserRuleContext where) {
        chained += links;
        if (chained > LONGEST_CHAIN) {
            throw SyntaxErrors.at(
                    where.getStart(), "a term may chain " + LONGEST_CHAIN + " operands, fields and elements at most.");
        }
    }

    /** The fields and elements after a literal are of the literal with its type hint, as it has no type without. */
    private Term operand(CqlParser.OperandContext operand, Place place) {
        CqlParser.OperandContext last =
                operand instanceof CqlParser.HintOperandContext hint && isLiteral(hint.operand())
                        ? hint.operand()
                        : operand;
        List<CqlParser.PartContext> parts = last.getRuleContexts(CqlParser.PartContext.class);
        if (!parts.isEmpty()
                && parts.getFirst().name() != null
                && last instanceof CqlParser.ConstantOperandContext number
                && number.constant().INTEGER() != null) {
            throw SyntaxErrors.at(parts.getFirst().getStop(), "a number has no fields.");
        }
        return parts(() -> whole(operand, place), parts, place);
    }

    private static boolean isLiteral(CqlParser.OperandContext operand) {
        return operand instanceof CqlParser.ConstantOperandContext
                || operand instanceof CqlParser.NullOperandContext
                || operand instanceof CqlParser.MarkerOperandContext
                || operand instanceof CqlParser.CollectionOperandContext;
    }

    /** The operand without the fields and elements that follow it. */
    private Term whole(CqlParser.OperandContext operand, Place place) {
        Place inside = place == Place.SELECTOR ? place : Place.VALUE;
        return switch (operand) {
            case CqlParser.CallOperandContext call -> call(call, inside);
            case CqlParser.NameOperandContext name -> name(name.name(), place);
            case CqlParser.ConstantOperandContext constant -> constant(constant.constant());
            case CqlParser.NullOperandContext _ -> new Term.Null();
            case CqlParser.MarkerOperandContext marker -> marker(marker.marker());
            case CqlParser.HintOperandContext hint ->
                new Term.Hinted(
                        Names.typeName(hint.type()),
                        isLiteral(hint.operand()) ? whole(hint.operand(), inside) : operand(hint.operand(), inside));
            case CqlParser.TupleOperandContext tuple -> new Term.Tuple(terms(tuple.terms(), inside));
            case CqlParser.CollectionOperandContext collection ->
                collection.getStart().getText().equals("[")
                        ? new Term.ListLiteral(terms(collection.terms(), inside))
                        : braces(collection.element(), inside);
            default -> negated(operand(((CqlParser.NegatedOperandContext) operand).operand(), inside));
        };
    }

    private static Term negated(Term term) {
        return term instanceof Constant(var kind, String text)
                        && kind == Constant.Kind.DURATION
                        && !text.startsWith("-")
                ? new Constant(kind, "-" + text)
                : new Term.Negation(term);
    }

    private Term parts(Supplier<Term> whole, List<CqlParser.PartContext> parts, Place place) {
        if (parts.isEmpty()) {
            return whole.get();
        }
        lengthenChain(parts.size(), parts.getFirst());
        Term term = whole.get();
        if (place != Place.SELECTOR) {
            throw SyntaxErrors.at(
                    parts.getFirst().getStart(), "only a SELECT can take a field or an element of a value.");
        }
        for (CqlParser.PartContext part : parts) {
            term = part(term, part);
        }
        chained -= parts.size();
        return term;
    }

    private static Term name(CqlParser.NameContext name, Place place) {
        String text = name.getText();
        if ((place == Place.VALUE || text.startsWith("P"))
                && ISO_DURATION.matcher(text).matches()) {
            return new Constant(Constant.Kind.DURATION, text);
        }
        if (place == Place.VALUE) {
            throw SyntaxErrors.at(
                    name.getStart(), "expected a value but found the name " + text + ". Text goes in single quotes.");
        }
        return new Term.ColumnName(Names.of(name));
    }

    private Term braces(List<CqlParser.ElementContext> elements, Place place) {
        boolean paired = !elements.isEmpty() && elements.getFirst().term().size() == 2;
        boolean named = paired && place == Place.VALUE && fieldName(elements.getFirst()) != null;
        List<String> fields = new ArrayList<>();
        List<Term> keys = new ArrayList<>();
        List<Term> values = new ArrayList<>();
        for (CqlParser.ElementContext element : elements) {
            if (element.term().size() != (paired ? 2 : 1)) {
                throw SyntaxErrors.at(
                        element.getStart(), "in braces, either every element is a key: value pair or none is.");
            }
            if (named) {
                String field = fieldName(element);
                if (field == null) {
                    throw SyntaxErrors.at(element.getStart(), "expected the name of a field.");
                }
                fields.add(field);
            } else if (paired) {
                keys.add(term(element.term(0), place));
            }
            values.add(term(element.term().getLast(), place));
        }
        if (named) {
            return new Term.UserLiteral(fields, values);
        }
        return paired ? new Term.MapLiteral(keys, values) : new Term.SetLiteral(values);
    }

    private static @Nullable String fieldName(CqlParser.ElementContext element) {
        CqlParser.TermContext key = element.term(0);
        return key.getChildCount() == 1
                        && key.operand(0) instanceof CqlParser.NameOperandContext name
                        && name.part().isEmpty()
                ? Names.of(name.name())
                : null;
    }

    private Term call(CqlParser.CallOperandContext call, Place place) {
        return Calls.read(call, terms(call.terms(), place), place == Place.SELECTOR);
    }
}
