package dev.ringfort.e2e.trial;

import dev.ringfort.e2e.program.Program;
import java.nio.file.Path;

/**
 * Decides whether a node's SSTables are in the system's page cache. Left alone, that follows the machine's free memory,
 * and a read from the device costs the kernel about as much as all the rest of a request.
 */
record PageCache(Node node) {
    void fill() {
        forEachFile("of=/dev/null", "bs=1M");
    }

    void empty() {
        forEachFile("iflag=nocache", "count=0");
    }

    private void forEachFile(String... arguments) {
        Path folder = node.data().resolve("store/sstables");
        Program.of("find", folder.toString(), "-type", "f", "-exec", "dd", "if={}", "status=none")
                .with(arguments)
                .with(";")
                .run();
    }
}
