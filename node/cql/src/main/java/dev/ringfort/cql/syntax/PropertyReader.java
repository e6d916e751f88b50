package dev.ringfort.cql.syntax;

import dev.ringfort.cql.grammar.CqlParser;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** Reads the options after WITH. */
final class PropertyReader {
    private PropertyReader() {}

    static Definition.Properties read(List<CqlParser.PropertyContext> properties) {
        SortedMap<String, String> values = new TreeMap<>();
        SortedMap<String, SortedMap<String, String>> maps = new TreeMap<>();
        for (CqlParser.PropertyContext property : properties) {
            String name = Names.of(property.key);
            if (values.containsKey(name) || maps.containsKey(name)) {
                throw SyntaxErrors.at(property.getStart(), "the option " + name + " is given twice.");
            }
            if (property.constant() != null) {
                values.put(name, TermReader.constant(property.constant()).text());
            } else if (property.word != null) {
                values.put(name, Names.of(property.word));
            } else {
                maps.put(name, map(property.entry()));
            }
        }
        return new Definition.Properties(values, maps);
    }

    private static SortedMap<String, String> map(List<CqlParser.EntryContext> entries) {
        SortedMap<String, String> map = new TreeMap<>();
        for (CqlParser.EntryContext entry : entries) {
            String key = TermReader.constant(entry.constant(0)).text();
            if (map.put(key, TermReader.constant(entry.constant(1)).text()) != null) {
                throw SyntaxErrors.at(entry.getStart(), "the key '" + key + "' is given twice.");
            }
        }
        return map;
    }
}
