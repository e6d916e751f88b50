package dev.ringfort.cql.syntax;

import dev.ringfort.cql.grammar.CqlParser;
import java.util.List;

/** Reads the statements about workload groups. */
final class WorkloadReader {
    private WorkloadReader() {}

    static Workload read(CqlParser.WorkloadContext statement) {
        return switch (statement) {
            case CqlParser.CreateGroupContext create ->
                new Workload.CreateGroup(
                        AccessControlReader.role(create.role()), create.IF() != null, policy(create.policy()));
            case CqlParser.AlterGroupContext alter ->
                new Workload.AlterGroup(
                        AccessControlReader.role(alter.role()), alter.IF() != null, policy(alter.policy()));
            case CqlParser.DropGroupContext drop ->
                new Workload.DropGroup(AccessControlReader.role(drop.role()), drop.IF() != null);
            default -> new Workload.ListGroups();
        };
    }

    private static Workload.Policy policy(List<CqlParser.PolicyContext> options) {
        String consistency = null;
        String staleness = null;
        List<String> forbidden = null;
        for (CqlParser.PolicyContext option : options) {
            switch (Names.of(option.name())) {
                case "query_consistency" -> consistency = AccessControlReader.once(consistency, value(option), option);
                case "max_staleness" -> staleness = AccessControlReader.once(staleness, value(option), option);
                case "forbidden_consistency_levels" ->
                    forbidden = AccessControlReader.once(forbidden, values(option), option);
                default ->
                    throw SyntaxErrors.at(
                            option.getStart(),
                            "the options of a workload group are query_consistency, max_staleness and forbidden_consistency_levels.");
            }
        }
        return new Workload.Policy(consistency, staleness, forbidden);
    }

    private static String value(CqlParser.PolicyContext option) {
        if (option.set != null) {
            throw SyntaxErrors.at(option.set, "this option takes one value.");
        }
        String text = option.constant().getText();
        return option.constant().STRING() == null ? text : TermReader.unquote(text);
    }

    private static List<String> values(CqlParser.PolicyContext option) {
        if (option.set == null) {
            throw SyntaxErrors.at(option.constant().getStart(), "this option takes a set, such as {'ANY', 'ALL'}.");
        }
        return option.STRING().stream()
                .map(level -> TermReader.unquote(level.getText()))
                .toList();
    }
}
