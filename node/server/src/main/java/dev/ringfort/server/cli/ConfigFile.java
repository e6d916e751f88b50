package dev.ringfort.server.cli;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLParser;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.yaml.snakeyaml.error.MarkedYAMLException;

/**
 * A YAML map from options' names to their values. It is read token by token, so that a value keeps its spelling
 * ({@code rack: 01}, {@code datacenter: no}) and its line.
 */
final class ConfigFile {
    private static final long LARGEST = 1 << 20;

    /** The only option that may be written as a list. */
    private static final String LIST_KEY = "seeds";

    /** A value as it would be typed on the command line, and the file, line and key where it stands. */
    record Entry(String text, String place) {}

    private final Path path;
    private final Collection<String> knownKeys;
    private final Map<String, Entry> entries = new HashMap<>();

    /** Reads the file, or throws a {@link UsageException}. */
    ConfigFile(Path path, Collection<String> knownKeys) {
        this.path = path;
        this.knownKeys = knownKeys;
        try (YAMLParser yaml = new YAMLFactory().createParser(text())) {
            readDocument(yaml);
        } catch (JsonProcessingException e) {
            throw e.getCause() instanceof MarkedYAMLException marked
                    ? wrong(marked.getProblemMark().getLine() + 1, "not valid YAML: " + marked.getProblem())
                    : new UsageException(path + ": not valid YAML: " + e.getOriginalMessage(), e);
        } catch (CharacterCodingException e) {
            throw new UsageException(path + " is not UTF-8 text; save it as UTF-8", e);
        } catch (IOException e) {
            throw new UsageException("cannot read " + path + ": " + Parse.reason(e), e);
        }
    }

    Optional<Entry> entry(String key) {
        return Optional.ofNullable(entries.get(key));
    }

    /** The launcher reads the file before the node does, so a pipe would be empty by the node's turn. */
    private String text() throws IOException {
        if (Files.size(path) > LARGEST || !Files.isRegularFile(path)) {
            throw new UsageException("--config: " + path + " is not a regular file of at most 1 MiB");
        }
        return Files.readString(path);
    }

    private void readDocument(YAMLParser yaml) throws IOException {
        if (yaml.nextToken() == JsonToken.START_OBJECT) {
            while (yaml.nextToken() == JsonToken.FIELD_NAME) {
                readEntry(yaml);
            }
            yaml.nextToken();
        }
        for (; yaml.hasCurrentToken(); yaml.nextToken()) {
            if (yaml.currentToken() != JsonToken.VALUE_NULL && !yaml.getText().isEmpty()) {
                throw wrong(lineOf(yaml), "expected one document with lines such as 'listen: 127.0.0.1'");
            }
        }
    }

    private void readEntry(YAMLParser yaml) throws IOException {
        String key = yaml.currentName();
        int line = lineOf(yaml);
        if (!knownKeys.contains(key)) {
            throw wrong(line, "unknown key '%s'; the keys are %s".formatted(key, String.join(", ", knownKeys)));
        }
        if (entries.containsKey(key)) {
            throw wrong(line, "'" + key + "' is given twice");
        }
        List<String> values = new ArrayList<>();
        if (yaml.nextToken() == JsonToken.START_ARRAY && key.equals(LIST_KEY)) {
            while (yaml.nextToken() != JsonToken.END_ARRAY) {
                values.add(scalar(yaml, key));
            }
        } else {
            values.add(scalar(yaml, key));
        }
        entries.put(key, new Entry(String.join(",", values), path + ":" + line + ": " + key));
    }

    private String scalar(YAMLParser yaml, String key) throws IOException {
        if (yaml.currentToken() == JsonToken.VALUE_NULL) {
            throw wrong(lineOf(yaml), "'" + key + "' has no value");
        }
        if (!yaml.currentToken().isScalarValue() || yaml.isCurrentAlias()) {
            throw wrong(lineOf(yaml), "'" + key + "' takes a plain value, not a list, a map or an alias");
        }
        return yaml.getText();
    }

    private static int lineOf(YAMLParser yaml) {
        return yaml.currentTokenLocation().getLineNr();
    }

    private UsageException wrong(int line, String problem) {
        return new UsageException(path + ":" + line + ": " + problem);
    }
}
