/** Starts SQLite, and gives its JavaScript API. Every connection has the functions of outlier. */
export default function sqlite3InitModule(options?: object): Promise<any>;
