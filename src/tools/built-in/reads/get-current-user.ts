import { shortId } from '../../../salesforce/ids.ts';
import { row } from '../../results/cells.ts';
import { NO_RECORDS, readTool } from './read-tool.ts';

export const getCurrentUser = readTool({
  name: 'get_current_user',
  description: `Get the signed-in user's id, name, time zone and local time. Use for "my" or "today". Does not look up other users.`,
  reach: NO_RECORDS,
  async run(_, { user, now }) {
    const { timeZone } = user;
    const facts = {
      Id: shortId(user.id),
      Name: user.name,
      Username: user.username,
      Email: user.email,
      Locale: user.locale,
      'Time zone': timeZone,
      'Local time': new Date(now).toLocaleString('en-US', { timeZone, dateStyle: 'full', timeStyle: 'long' }),
      Org: `${user.org.name} (${user.org.environment})`,
    };
    return { text: Object.entries(facts).map(row).join('\n'), rows: 0 };
  },
});
