package dev.ringfort.e2e.kubelet;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** An image is this machine's programs, this JVM, and a distribution at /opt/ringfort. All of it is read-only. */
record Images(Map<String, Path> distributions) {

    static Map<String, String> environment(String hostname) {
        return Map.ofEntries(
                Map.entry("JAVA_HOME", "/opt/java"),
                Map.entry("PATH", "/opt/java/bin:/opt/ringfort/bin:/usr/sbin:/usr/bin:/sbin:/bin"),
                Map.entry("HOME", "/"),
                Map.entry("HOSTNAME", hostname));
    }

    void unpack(String image, Sandbox sandbox) throws IOException {
        Path distribution = distributions.get(image);
        if (distribution == null) {
            throw new CannotStart("ErrImagePull", "%s is not one of %s".formatted(image, distributions.keySet()));
        }
        borrow("/", "{usr,bin,sbin,lib,lib64}", sandbox);
        borrow("/etc", "{alternatives,java*,ld.so.cache,ssl}", sandbox);
        sandbox.mountReadOnly(Path.of(System.getProperty("java.home")), "/opt/java");
        sandbox.mountReadOnly(distribution, "/opt/ringfort");
    }

    private static void borrow(String folder, String glob, Sandbox sandbox) throws IOException {
        try (var entries = Files.newDirectoryStream(Path.of(folder), glob)) {
            entries.forEach(entry -> sandbox.mountReadOnly(entry, entry.toString()));
        }
    }
}
