package dev.ringfort.server.shell;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SplitterTest {
    private final Splitter splitter = new Splitter();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "INSERT INTO t (k) VALUES ('a;b')",
                "INSERT INTO t (k) VALUES ('it''s; -- no comment')",
                "INSERT INTO t (k) VALUES ('ends with a backslash\\')",
                "INSERT INTO t (k) VALUES ('one;\n\n  two;')",
                "INSERT INTO t (k) VALUES ($$it's; /* no comment$$)",
                "INSERT INTO t (k) VALUES ($$$$)",
                "SELECT \"a;\"\"b\" FROM t",
                "SELECT /* it's;\n; */ k FROM t",
                "SELECT /*/;*/ k FROM t",
                "SELECT k,\nexit\nFROM t",
                "begin unlogged batch DELETE FROM t WHERE k = 'APPLY BATCH;'; DELETE FROM u WHERE k = 1;\napply /* */\nbatch"
            })
    void aSemicolonInsideDoesNotEndTheStatement(String statement) {
        assertThat(split(statement + "; USE next;")).extracting(Statement::text).containsExactly(statement, "USE next");
    }

    @Test
    void aStatementBeginsAtItsFirstWordAndKeepsItsLines() {
        assertThat(split("-- it's; a comment\n/* and\nanother; */ ;;\n\n  SELECT k // why;\nFROM t; USE\nks"))
                .containsExactly(new Statement("SELECT k \nFROM t", 5), new Statement("USE\nks", 6));
    }

    @Test
    void theShellsOwnCommandsEndWithTheirLine() {
        assertThat(split("consistency all -- why\nPAGING 5; USE a;\nexit"))
                .extracting(Statement::text)
                .containsExactly("consistency all", "PAGING 5", "USE a", "exit");
    }

    @Test
    void aStringThatNeverEndsIsKnownByItsFirstLine() {
        "SELECT k\nFROM t WHERE k = 'open;\nUSE a;".lines().forEach(splitter::accept);

        assertThat(splitter.isBetweenStatements()).isFalse();
        assertThat(splitter.unclosed()).contains(new Splitter.Unclosed("string", 2));
    }

    private List<Statement> split(String script) {
        List<Statement> statements = new ArrayList<>();
        script.lines().forEach(line -> statements.addAll(splitter.accept(line)));
        splitter.finish().ifPresent(statements::add);
        return statements;
    }
}
