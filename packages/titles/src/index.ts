export { chooseTitle, type TitleAuthor, type Titles, titles } from "./titles.ts";
