#include "sql/time_reader.h"

#include "text/times.h"

// A row's time if the month comes first or, among numbers, if they are all dates.
typedef struct OtherReading {
  int64_t row;
  double time;
} OtherReading;

static void keep_other_reading(Task *task, TimeReader *reader, int64_t row, double time) {
  OtherReading *others = task_reserve(task, reader->others, &reader->other_capacity,
                                      reader->other_count + 1, sizeof *others);
  if (!others) return;
  reader->others = others;
  others[reader->other_count++] = (OtherReading){row, time};
}

static const char *place_of_times(const TimeReader *reader) {
  return reader->place ? reader->place : "";
}

void fail_not_a_time(Task *task, const TimeReader *reader, Cell cell) {
  task_fail(task,
            "%s%s cannot be placed in time; the cells must be all numbers, or all real dates like "
            "2024-01-31, 31 Jan 2024 or 1/31/2024 9:00 PM",
            cell_text(cell).text, place_of_times(reader));
}

static double choose_date(Task *task, TimeReader *reader, Cell cell, int64_t row, ParsedTime time) {
  if (time.day_first == time.month_first) return time.day_first;
  if (!reader->order && isnan(time.month_first)) reader->order = DAY_FIRST;
  if (!reader->order && isnan(time.day_first)) reader->order = MONTH_FIRST;
  if (!reader->order) {
    if (reader->other_count == 0) reader->first_doubtful = cell_text(cell);
    keep_other_reading(task, reader, row, time.month_first + time.fraction);
    return time.day_first;
  }
  bool day_first = reader->order == DAY_FIRST;
  double seconds = day_first ? time.day_first : time.month_first;
  if (isnan(seconds)) {
    task_fail(task, "%s%s is no date with the %s first, as this column has it; correct the cell",
              cell_text(cell).text, place_of_times(reader), day_first ? "day" : "month");
  }
  return seconds;
}

bool read_date_cell(Task *task, TimeReader *reader, Cell cell, int64_t row, Wide *time) {
  if (reader->has_plain_number) return false;
  double as_date = NAN;
  if (cell.type == SQLITE_TEXT) {
    ParsedTime parsed = parse_time(cell.bytes, cell.length);
    if (is_a_time(parsed) && !parsed.is_number) {
      if (reader->has_numbers) fail_not_a_time(task, reader, cell);
      reader->has_dates = true;
      *time = exact_sum(choose_date(task, reader, cell, row, parsed), parsed.fraction);
      return true;
    }
    as_date = parsed.day_first;
  } else {
    as_date = time_of_eight_digits(cell_number(cell, MARK_ANY).number);
  }
  if (reader->has_dates) fail_not_a_time(task, reader, cell);
  reader->has_numbers = true;
  reader->has_plain_number = isnan(as_date);
  if (!reader->has_plain_number) keep_other_reading(task, reader, row, as_date);
  return false;
}

void time_reader_finish(Task *task, TimeReader *reader, double *times, int stride,
                        const char *advice) {
  if (reader->has_dates && !reader->order && reader->other_count > 0) {
    task_fail(task, "%s%s could have the day or the month first, and no other cell shows which; %s",
              reader->first_doubtful.text, place_of_times(reader), advice);
  }
  bool numbers_are_dates = reader->has_numbers && !reader->has_plain_number;
  bool month_is_first = reader->has_dates && reader->order == MONTH_FIRST;
  if (!task_ok(task) || !(numbers_are_dates || month_is_first)) return;
  reader->has_dates = true;
  for (int64_t i = 0; i < reader->other_count; i++) {
    times[reader->others[i].row * stride] = reader->others[i].time;
  }
}

void time_reader_end(TimeReader *reader) { sqlite3_free(reader->others); }
