package dev.ringfort.admin.log;

import ch.qos.logback.classic.spi.ILoggingEvent;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** An event as one line of JSON, under the names that log collectors look for, and with the event's own fields. */
final class JsonLines extends Lines {
    @Override
    Stream<String> linesOf(ILoggingEvent event) {
        JsonNodeFactory json = JsonNodeFactory.instance;
        ObjectNode line = json.objectNode()
                .put("time", timeOf(event))
                .put("level", event.getLevel().toString())
                .put("thread", event.getThreadName())
                .put("logger", event.getLoggerName())
                .put("message", event.getFormattedMessage());
        stackTraceOf(event).ifPresent(trace -> line.put("exception", trace));
        event.getMDCPropertyMap().forEach((key, value) -> line.putIfAbsent(key, json.textNode(value)));
        Optional.ofNullable(event.getKeyValuePairs()).stream()
                .flatMap(List::stream)
                .forEach(pair -> line.putIfAbsent(
                        pair.key,
                        pair.value instanceof Long number
                                ? json.numberNode(number)
                                : json.textNode(String.valueOf(pair.value))));
        return Stream.of(line.toString());
    }
}
