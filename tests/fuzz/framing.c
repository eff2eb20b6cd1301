/* Any bytes as a client's stream. The first byte chooses the client and the size of each read.
 * Since mutation rarely keeps a Content-Length right, each line is then sent as a message too. */
#include "protocol/frame.h"
#include "tests/fuzz/harness.h"

static void feed_in_pieces(Harness *harness, Str bytes, size_t piece) {
    for (size_t at = 0; at < bytes.length; at += piece)
        harness_feed(harness,
                     str_slice(bytes, at, at + piece < bytes.length ? at + piece : bytes.length));
}

static void feed_lines(Harness *harness, Str bytes) {
    while (bytes.length) {
        const char *end = memchr(bytes.data, '\n', bytes.length);
        size_t length = end ? (size_t)(end + 1 - bytes.data) : bytes.length;
        FrameHeader header = frame_header(length);
        harness_feed(harness, (Str){header.text, header.length});
        harness_feed(harness, str_slice(bytes, 0, length));
        bytes = str_slice(bytes, length, bytes.length);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!size)
        return 0;
    Str stream = {(const char *)data + 1, size - 1};
    Harness harness;
    harness_start(&harness, data[0] & 1);
    feed_in_pieces(&harness, stream, 1 + data[0] / 2);
    harness_stop(&harness);
    harness_start(&harness, data[0] & 1);
    feed_lines(&harness, stream);
    harness_stop(&harness);
    return 0;
}
