package dev.ringfort.server.tls;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringfort.admin.Account;
import dev.ringfort.admin.tls.CredentialsException;
import dev.ringfort.core.port.LocalDisk;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * A folder with some of a cluster's certificates, keys and passwords, as {@code ringfort credentials} writes it or
 * Kubernetes mounts a Secret. Every failure is a {@link CredentialsException} that names it.
 */
public record CredentialsFolder(Path path) {
    private static final long LARGEST_FILE = 1 << 20;

    /** Those of the files that exist. */
    public Map<String, String> read(List<String> names) {
        if (!Files.isDirectory(path)) {
            throw new CredentialsException(
                    "%s is not a folder; `ringfort credentials %s` would make it".formatted(path, path));
        }
        return names.stream()
                .filter(name -> Files.exists(path.resolve(name)))
                .collect(Collectors.toMap(name -> name, name -> text(path.resolve(name))));
    }

    /** Gives what the function makes of the files. */
    public <T> T parse(List<String> names, Function<Map<String, String>, T> parser) {
        Map<String, String> files = read(names);
        try {
            return parser.apply(files);
        } catch (CredentialsException e) {
            throw new CredentialsException("in " + path + ", " + e.getMessage(), e);
        }
    }

    /** A file of one line, such as the password. */
    public Optional<String> line(String name) {
        return Optional.ofNullable(read(List.of(name)).get(name)).map(Account::lineOf);
    }

    public static String text(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes((int) LARGEST_FILE + 1);
            if (bytes.length > LARGEST_FILE) {
                throw new CredentialsException(file + " is larger than 1 MiB");
            }
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException e) {
            throw new CredentialsException(file + " is not UTF-8 text; save it as UTF-8, and certificates as PEM", e);
        } catch (IOException e) {
            throw new CredentialsException(
                    "cannot read " + file + " (" + e.getClass().getSimpleName().replace("Exception", "") + ")", e);
        }
    }

    /** Replaces a file at once and durably. Only the owner can read it. */
    public void write(String name, String text) {
        try {
            Files.createDirectories(
                    path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            Path next = Files.createTempFile(path, name, ".new");
            Files.writeString(next, text, StandardOpenOption.SYNC, StandardOpenOption.WRITE);
            Files.move(next, path.resolve(name), StandardCopyOption.ATOMIC_MOVE);
            new LocalDisk().syncFolder(path);
        } catch (IOException e) {
            throw new CredentialsException(
                    "cannot write " + path.resolve(name) + " ("
                            + e.getClass().getSimpleName().replace("Exception", "") + ")",
                    e);
        }
    }
}
