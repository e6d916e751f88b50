package dev.ringfort.server.recorded;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.List;

/** Writes a server's answers into scripts, in place of those that they had. Run by {@code e2e/record}. */
final class Recorder {
    private Recorder() {}

    /** Takes the server's address, then the scripts. */
    static void main(String[] arguments) throws IOException {
        InetAddress server = InetAddress.ofLiteral(arguments[0]);
        for (String name : List.of(arguments).subList(1, arguments.length)) {
            Path file = Path.of(name);
            List<Script.Entry> entries = Script.read(file).entries();
            try (var player = new Player(server)) {
                new Script(entries.stream()
                                .map(entry -> answered(entry, player))
                                .toList())
                        .write(file);
            }
        }
    }

    private static Script.Entry answered(Script.Entry entry, Player player) {
        return new Script.Entry(
                entry.source(), entry.command().map(player::play).orElse(List.of()));
    }
}
