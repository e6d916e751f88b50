package dev.ringfort.server.cli;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds an option's value: on the command line, or else in its variable, or else in the configuration file. */
final class Sources {
    private final Map<String, String> variables;
    private final @Nullable ConfigFile file;

    Sources(Map<String, String> variables, @Nullable ConfigFile file) {
        this.variables = variables;
        this.file = file;
    }

    /**
     * The parsed value, if any source has one. An empty variable counts as unset.
     *
     * @param name the option without its dashes
     * @param typed what the command line gave it
     * @param parser throws an {@link IllegalArgumentException} that says what is wrong with a value
     */
    <T> Optional<T> find(String name, @Nullable String typed, Function<String, T> parser) {
        if (typed != null) {
            return Optional.of(parse("--" + name, typed, parser));
        }
        String variable = variables.getOrDefault(variableFor(name), "");
        if (!variable.isEmpty()) {
            return Optional.of(parse(variableFor(name), variable, parser));
        }
        return Optional.ofNullable(file)
                .flatMap(config -> config.entry(name))
                .map(entry -> parse(entry.place(), entry.text(), parser));
    }

    /** What has no option, so that it is on no command line and in no configuration file. It is taken exactly as it is. */
    Optional<String> secret(String name) {
        return Optional.ofNullable(variables.get(variableFor(name))).filter(value -> !value.isEmpty());
    }

    <T> T require(String name, @Nullable String typed, Function<String, T> parser) {
        return find(name, typed, parser)
                .orElseThrow(() -> new UsageException("--%s is missing; give it, or set %s, or put '%s' in --config"
                        .formatted(name, variableFor(name), name)));
    }

    static <T> T parse(String source, String text, Function<String, T> parser) {
        try {
            return parser.apply(text.strip());
        } catch (IllegalArgumentException e) {
            throw new UsageException(source + ": " + e.getMessage(), e);
        }
    }

    private static String variableFor(String name) {
        return "RINGFORT_" + name.toUpperCase(Locale.ROOT).replace('-', '_');
    }
}
