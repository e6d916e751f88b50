package dev.ringfort.e2e.kubelet;

import dev.ringfort.e2e.program.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * Builds the bubblewrap command line of one container: an empty root, what is mounted on it, and a process namespace
 * in which the container's command is process 1. For one thread.
 */
final class Sandbox {
    private final List<String> words = new ArrayList<>();
    private final Path scratch;

    /** Takes a folder in which it may keep the files that it is asked to show. */
    Sandbox(String hostname, Path scratch) {
        this.scratch = scratch;
        add("bwrap", "--unshare-pid", "--as-pid-1", "--unshare-ipc", "--unshare-uts", "--new-session", "--clearenv");
        add("--hostname", hostname, "--proc", "/proc", "--dev", "/dev", "--perms", "1777", "--dir", "/tmp");
    }

    void mount(Path source, String target) {
        bind("--bind", source, target);
    }

    void mountReadOnly(Path source, String target) {
        bind("--ro-bind", source, target);
    }

    void show(String target, String content) throws IOException {
        Path file = scratch.resolve(target.substring(1));
        Files.createDirectories(file.getParent());
        mountReadOnly(Files.writeString(file, content), target);
    }

    void makeRootReadOnly() {
        add("--remount-ro", "/");
    }

    void setEnvironment(Map<String, String> variables) {
        variables.forEach((name, value) -> add("--setenv", name, value));
    }

    Program running(String folder, Identity identity, List<String> command) {
        add("--chdir", folder, "--");
        words.addAll(identity.assume().words());
        words.addAll(command);
        return Program.of(words.toArray(String[]::new));
    }

    private void bind(String option, Path source, String target) {
        // Left to itself, bubblewrap would make the folders above the target for root alone.
        add("--dir", String.valueOf(Path.of(target).getParent()), option, source.toString(), target);
    }

    private void add(String... more) {
        Collections.addAll(words, more);
    }
}
