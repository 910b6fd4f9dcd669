// SQLite's reading of a decimal fraction can be off in the last bit, and differs between versions.
// So a REAL is written as arithmetic on integers, whose result IEEE 754 fixes.
#include "base/utf8.h"
#include "repair/script.h"
#include "sql/statement.h"
#include "text/decimal.h"

// A quotient by at most this is the nearest double even where it is rounded twice, as on the x87.
enum { LARGEST_DECIMAL_DIVISOR = 10000 };

// Whole numbers below this are read exactly, with ".0" after them too.
#define EXACT_DIGITS_LIMIT 1e14

// 2^62 is the largest power of two that is an INTEGER.
enum { LARGEST_SHIFT = 62 };

LiteralWriter literal_writer_begin(Task *task, sqlite3_str *sql) {
  return (LiteralWriter){task, sql, statement_prepare(task, "SELECT CAST(?1 AS BLOB)")};
}

void literal_writer_end(LiteralWriter *writer) { sqlite3_finalize(writer->encoder); }

// 74.3 as 743.0/10. Returns false if the number has too many digits for that.
static bool append_decimal_fraction(sqlite3_str *sql, double magnitude) {
  for (int divisor = 1; divisor <= LARGEST_DECIMAL_DIVISOR; divisor *= 10) {
    double digits = round(magnitude * divisor);
    double quotient = digits / divisor;
    if (digits >= EXACT_DIGITS_LIMIT || quotient != magnitude) continue;
    sqlite3_str_appendf(sql, "%lld.0", (long long)digits);
    if (divisor > 1) sqlite3_str_appendf(sql, "/%d", divisor);
    return true;
  }
  return false;
}

// The significand, scaled by powers of two. No step rounds.
static void append_binary_fraction(sqlite3_str *sql, double magnitude) {
  int exponent;
  double significand = ldexp(frexp(magnitude, &exponent), DBL_MANT_DIG);
  exponent -= DBL_MANT_DIG;
  sqlite3_str_appendf(sql, "1.0*%lld", (long long)significand);
  char operation = exponent < 0 ? '/' : '*';
  for (int left = exponent < 0 ? -exponent : exponent; left > 0; left -= LARGEST_SHIFT)
    sqlite3_str_appendf(sql, "%c(1<<%d)", operation, (int)min_int(left, LARGEST_SHIFT));
}

static void append_real_literal(sqlite3_str *sql, double x) {
  if (isinf(x)) {
    sqlite3_str_appendall(sql, decimal_text(x).text);
    return;
  }
  if (signbit(x)) sqlite3_str_appendall(sql, "-");
  if (append_decimal_fraction(sql, fabs(x))) return;
  append_binary_fraction(sql, fabs(x));
  sqlite3_str_appendf(sql, " /* %s */", decimal_text(x).text);
}

static void append_blob_literal(LiteralWriter *writer, Cell cell) {
  static const char digits[] = "0123456789abcdef";
  sqlite3_str_appendall(writer->sql, "x'");
  for (int i = 0; i < cell.length && task_tick(writer->task, 4); i++) {
    unsigned char byte = (unsigned char)cell.bytes[i];
    char pair[] = {digits[byte >> 4], digits[byte & 15]};
    sqlite3_str_append(writer->sql, pair, sizeof pair);
  }
  sqlite3_str_appendall(writer->sql, "'");
}

static void append_encoded_bytes(LiteralWriter *writer, Cell text) {
  statement_bind(writer->task, writer->encoder, 1, text);
  if (statement_step(writer->task, writer->encoder))
    append_blob_literal(writer, statement_cell(writer->task, writer->encoder, 0));
  sqlite3_reset(writer->encoder);
}

static bool is_printable_text(Cell text) {
  const char *end = text.bytes + text.length;
  for (const char *next = text.bytes; next < end;) {
    if (!utf8_is_printable(utf8_next(&next, end))) return false;
  }
  return true;
}

// In quotes, a NUL would end the SQL, the shell would drop a carriage return, and a driver would
// refuse bytes that are not UTF-8.
static void append_text_literal(LiteralWriter *writer, Cell text) {
  if (is_printable_text(text)) {
    sqlite3_str_appendf(writer->sql, "'%.*q'", text.length, text.bytes);
    return;
  }
  sqlite3_str_appendall(writer->sql, "CAST(");
  append_encoded_bytes(writer, text);
  sqlite3_str_appendall(writer->sql, " AS TEXT)");
}

void append_literal(LiteralWriter *writer, Cell cell) {
  switch (cell.type) {
  case SQLITE_INTEGER:
    sqlite3_str_appendf(writer->sql, "%lld", (long long)cell.integer);
    break;
  case SQLITE_FLOAT:
    append_real_literal(writer->sql, cell.real);
    break;
  case SQLITE_TEXT:
    append_text_literal(writer, cell);
    break;
  case SQLITE_BLOB:
    append_blob_literal(writer, cell);
    break;
  default:
    sqlite3_str_appendall(writer->sql, "NULL");
  }
}

void append_encoding_differs(LiteralWriter *writer) {
  sqlite3_str_appendall(writer->sql, "CAST('a' AS BLOB) <> ");
  append_encoded_bytes(writer, text_cell("a"));
}
