import type { FormProps } from '../form.ts';
import type { Review } from '../use-review.ts';

/** What each kind's part of the form gets. */
export interface FieldsProps extends FormProps {
  review: Review;
  /** Set once the tool is saved. */
  name: string | undefined;
  /** A sample file's columns that the generator left out. */
  unmapped: string[];
}
