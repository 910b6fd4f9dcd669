#include "sql/time_reader.h"

typedef struct OpenReading {
  int64_t row;
  ParsedTime time;
} OpenReading;

ParsedTime cell_time(Cell cell) {
  if (cell.type == SQLITE_TEXT) return parse_time(cell.bytes, cell.length);
  double seconds = time_of_eight_digits(cell_number(cell, MARK_ANY).number);
  return (ParsedTime){seconds, seconds, seconds, .is_number = true};
}

static void keep_open(Task *task, TimeReader *reader, int64_t row, ParsedTime time) {
  OpenReading *open = task_reserve(task, reader->open, &reader->open_capacity,
                                   reader->open_count + 1, sizeof *open);
  if (!open) return;
  reader->open = open;
  open[reader->open_count++] = (OpenReading){row, time};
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

static void fail_out_of_order(Task *task, const TimeReader *reader, const char *cell) {
  static const char *const fields[] = {
      [DAY_FIRST] = "day", [MONTH_FIRST] = "month", [YEAR_FIRST] = "year"};
  task_fail(task, "%s%s is no date with the %s first, as this column has it; correct the cell",
            cell, place_of_times(reader), fields[reader->order]);
}

static double read_date(Task *task, TimeReader *reader, Cell cell, int64_t row, ParsedTime time) {
  tally_date(&reader->tally, time);
  if (!time.has_short_year) {
    if (time.day_first == time.month_first) return time.day_first;
    if (!reader->order && isnan(time.month_first)) reader->order = DAY_FIRST;
    if (!reader->order && isnan(time.day_first)) reader->order = MONTH_FIRST;
  }
  if (reader->order && !time.has_short_year) {
    double seconds = time_in_style(time, (DateStyle){.order = reader->order});
    if (isnan(seconds)) fail_out_of_order(task, reader, cell_text(cell).text);
    return seconds;
  }
  keep_open(task, reader, row, time);
  for (DateOrder order = DATE_ORDER_UNKNOWN; order <= YEAR_FIRST; order++) {
    CellText *misfit = &reader->first_misfit[order];
    if (!*misfit->text && isnan(time_in_style(time, (DateStyle){.order = order})))
      *misfit = cell_text(cell);
  }
  // fmax() passes over NaN. Any of the readings leaves about the same remainder of a second.
  return fmax(fmax(time.day_first, time.month_first), time.year_first);
}

bool read_date_cell(Task *task, TimeReader *reader, Cell cell, int64_t row, Wide *time) {
  if (reader->has_plain_number) return false;
  ParsedTime parsed = cell_time(cell);
  if (is_a_time(parsed) && !parsed.is_number) {
    if (reader->has_numbers) fail_not_a_time(task, reader, cell);
    reader->has_dates = true;
    *time = exact_sum(read_date(task, reader, cell, row, parsed), parsed.fraction);
    return true;
  }
  if (reader->has_dates) fail_not_a_time(task, reader, cell);
  reader->has_numbers = true;
  reader->has_plain_number = !is_a_time(parsed);
  if (!reader->has_plain_number) keep_open(task, reader, row, parsed);
  return false;
}

void time_reader_finish(Task *task, TimeReader *reader, double *times, int stride,
                        const char *advice) {
  if (!task_ok(task) || reader->has_plain_number || reader->open_count == 0) return;
  DateStyle style = settle_date_style(&reader->tally, reader->order);
  bool is_mixed = reader->tally.only_day_first > 0 && reader->tally.only_month_first > 0;
  reader->order = !style.order && is_mixed ? DAY_FIRST : style.order;
  const char *misfit = reader->first_misfit[reader->order].text;
  if (*misfit && reader->order) {
    fail_out_of_order(task, reader, misfit);
  } else if (*misfit) {
    bool may_be_year = reader->tally.maybe_year_first > 0 && reader->tally.not_year_first == 0;
    task_fail(task, "%s%s could have the day%s first, and no other cell shows which; %s", misfit,
              place_of_times(reader), may_be_year ? ", the month or the year" : " or the month",
              advice);
  }
  reader->has_dates = true;
  for (int64_t i = 0; i < reader->open_count && task_tick(task, 8); i++) {
    ParsedTime time = reader->open[i].time;
    times[reader->open[i].row * stride] = time_in_style(time, style) + time.fraction;
  }
}

void time_reader_end(TimeReader *reader) { sqlite3_free(reader->open); }
