package dev.ringfort.cql.syntax;

import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Limits;
import dev.ringfort.cql.api.Secrecy;
import dev.ringfort.cql.grammar.CqlParser;
import java.util.List;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.DefaultErrorStrategy;
import org.antlr.v4.runtime.ListTokenSource;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.ParseCancellationException;

/** A statement and the number of its bind markers. */
public record Parsed(Statement statement, int markers) {
    /** Throws a {@link CqlException} for text that is not one statement, or asks for something that is not served. */
    public static Parsed of(String cql) {
        List<Token> tokens = Tokens.of(cql);
        Unsupported.refuseStatement(tokens);
        var terms = new TermReader();
        Statement statement = read(parse(tokens, cql).statement(), terms);
        return new Parsed(statement, terms.markers());
    }

    private static Statement read(CqlParser.StatementContext statement, TermReader terms) {
        return switch (statement.getChild(0)) {
            case CqlParser.SelectContext select -> new SelectReader(terms).select(select);
            case CqlParser.ModificationContext write -> new ModificationReader(terms).modification(write);
            case CqlParser.BatchContext batch -> new ModificationReader(terms).batch(batch);
            case CqlParser.UseContext use -> new Statement.Use(Names.of(use.name()));
            case CqlParser.DescribeContext describe -> DescribeReader.read(describe);
            case CqlParser.AccessControlContext access -> AccessControlReader.read(access);
            case CqlParser.WorkloadContext workload -> WorkloadReader.read(workload);
            default -> DefinitionReader.read(statement.definition());
        };
    }

    /** The fast mode is right whenever it succeeds; the full one has the last word, and explains errors. */
    private static CqlParser.RequestContext parse(List<Token> tokens, String cql) {
        try {
            var fast = new ShallowParser(tokens, PredictionMode.SLL);
            fast.setErrorHandler(new BailErrorStrategy());
            return fast.request();
        } catch (ParseCancellationException undecided) {
            var full = new ShallowParser(tokens, PredictionMode.LL);
            full.setErrorHandler(new DefaultErrorStrategy());
            full.addErrorListener(new SyntaxErrors(Secrecy.mayHoldPassword(cql)));
            return full.request();
        }
    }

    /**
     * Bounds how far the parser looks ahead for one decision. Only contrived text needs more, and following it would take
     * far more than linear time and fill the parser's shared cache.
     */
    private static final class NearsightedStream extends CommonTokenStream {
        private static final int FARTHEST = 16;
        private static final int NOT_LOOKING = Integer.MAX_VALUE;

        private int lookingFrom = NOT_LOOKING;

        NearsightedStream(List<Token> tokens) {
            super(new ListTokenSource(tokens));
        }

        @Override
        public int mark() {
            lookingFrom = index();
            return super.mark();
        }

        @Override
        public void release(int marker) {
            lookingFrom = NOT_LOOKING;
        }

        @Override
        public void consume() {
            if (index() - lookingFrom > FARTHEST) {
                throw SyntaxErrors.at(
                        get(lookingFrom),
                        "what follows can be read in more than one way. Leave out parentheses, or quote names that are keywords.");
            }
            super.consume();
        }
    }

    /** Bounds the nesting that needs no brackets, as in a run of minus signs or type hints. */
    private static final class ShallowParser extends CqlParser {
        private static final int RULES_PER_LEVEL = 4;

        ShallowParser(List<Token> tokens, PredictionMode mode) {
            super(new NearsightedStream(tokens));
            removeErrorListeners();
            getInterpreter().setPredictionMode(mode);
        }

        @Override
        public void enterRule(ParserRuleContext context, int state, int rule) {
            super.enterRule(context, state, rule);
            if (context.depth() > RULES_PER_LEVEL * Limits.NESTING) {
                throw Tokens.tooDeep(context.getStart());
            }
        }
    }
}
