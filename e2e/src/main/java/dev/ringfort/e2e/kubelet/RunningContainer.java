package dev.ringfort.e2e.kubelet;

import dev.ringfort.e2e.program.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** One start of a container: its {@code command}, and the {@code sandbox} process that waits for it and exits as it did. */
record RunningContainer(PodNetwork network, Process sandbox, ProcessHandle command, Instant startedAt) {

    static RunningContainer start(PodNetwork network, Program sandboxed, Path log)
            throws IOException, InterruptedException {
        Process sandbox = new ProcessBuilder(network.enter()
                        .with(sandboxed.words().toArray(String[]::new))
                        .words())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        sandbox.getOutputStream().close();
        Optional<ProcessHandle> command = Optional.empty();
        while (command.isEmpty() && !sandbox.waitFor(Duration.ofMillis(20))) {
            command = sandbox.children().findFirst();
        }
        return new RunningContainer(network, sandbox, command.orElseGet(sandbox::toHandle), Instant.now());
    }

    /** Holds the command's process id, which is how tests find a process to send signals to. */
    String id() {
        return "process://" + command.pid();
    }

    boolean awaitExit(Duration limit) throws InterruptedException {
        return sandbox.waitFor(limit);
    }

    void sigterm() {
        command.destroy();
    }

    /** Sends SIGKILL if the command still runs, gives up its address, and returns its exit code. */
    int finish() throws InterruptedException {
        command.destroyForcibly();
        int exitCode = sandbox.waitFor();
        network.close();
        return exitCode;
    }
}
